package dev.trimtab.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A recommendation as {@code recommend} prints it. */
final class RecommendationText {
    /** The recommender's ceiling, in millicores or bytes, which a history without length gives as its upper bound. */
    private static final long UNBOUNDED = 100_000_000_000_000L;

    private RecommendationText() {}

    static String json(Recommendation recommendation) {
        ObjectNode root = Json.object();
        recommendation.containers().forEach((name, each) -> {
            ObjectNode container = root.putObject(name);
            put(container.putObject("target"), each.target());
            put(container.putObject("lowerBound"), each.lowerBound());
            put(container.putObject("upperBound"), each.upperBound());
        });
        return root.toPrettyString();
    }

    private static void put(ObjectNode node, Resources amounts) {
        amounts.names()
                .forEach(resource -> node.put(resource, amounts.orZero(resource).toString()));
    }

    static String table(Recommendation recommendation) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("CONTAINER", "RESOURCE", "TARGET", "LOWER BOUND", "UPPER BOUND"));
        recommendation.containers().forEach((name, each) -> {
            for (String resource : each.target().names()) {
                rows.add(List.of(
                        name,
                        resource,
                        readable(each.target(), resource),
                        readable(each.lowerBound(), resource),
                        readable(each.upperBound(), resource)));
            }
        });
        int[] widths = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                        .collect(Collectors.joining("   "))
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    /** Memory is rounded up to a mebibyte, so that it can be read and pasted into a manifest. */
    private static String readable(Resources amounts, String resource) {
        Quantity amount = amounts.orZero(resource);
        boolean cpu = resource.equals(Resources.CPU);
        if ((cpu ? amount.milli() : amount.units()) >= UNBOUNDED) {
            return "unbounded";
        }
        return (cpu ? amount : amount.roundedUpToMebibytes()).toString();
    }
}
