package dev.trimtab.lab.bench.cluster;

import dev.trimtab.lab.bench.cluster.load.Fixtures;
import dev.trimtab.lab.bench.cluster.measure.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures of one size as text: a row for each figure, and a column for each contender. */
public final class FigureTable {

    private static final MathContext THREE_DIGITS = new MathContext(3);

    private FigureTable() {}

    public static String of(ClusterBench.Result result, boolean synthetic) {
        SequencedMap<String, Function<Figure, Optional<Double>>> columns = new LinkedHashMap<>();
        result.columns()
                .forEach((name, figures) -> columns.put(name, figure -> Optional.ofNullable(figures.get(figure))));
        var ours = columns.firstEntry();
        for (String other : List.of(ClusterBench.BASELINE, ClusterBench.UPSTREAM)) {
            Function<Figure, Optional<Double>> theirs = columns.get(other);
            if (ours != null && theirs != null && !ours.getKey().equals(other)) {
                columns.put(
                        ours.getKey() + "/" + other,
                        figure -> ours.getValue()
                                .apply(figure)
                                .flatMap(value -> theirs.apply(figure)
                                        .filter(base -> base > 0)
                                        .map(base -> value / base)));
            }
        }
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d nodes and %,d pods%s on %s API server%n",
                result.nodes(),
                result.nodes() * Fixtures.PODS_A_WORKLOAD,
                result.layout().namespaces() == 1
                        ? ""
                        : " in " + result.layout().namespaces() + " namespaces",
                synthetic ? "a synthetic" : "the real"));
        text.append(row("", columns.keySet().stream()));
        for (Figure figure : Figure.values()) {
            if (result.columns().values().stream().anyMatch(figures -> figures.containsKey(figure))) {
                text.append(row(
                        figure.label(),
                        columns.values().stream()
                                .map(column -> column.apply(figure)
                                        .map(FigureTable::number)
                                        .orElse(""))));
            }
        }
        return text.toString();
    }

    static String number(double value) {
        return (Math.abs(value) >= 100
                        ? BigDecimal.valueOf(Math.round(value))
                        : new BigDecimal(value, THREE_DIGITS).stripTrailingZeros())
                .toPlainString();
    }

    private static String row(String label, Stream<String> cells) {
        return ("%-56s".formatted(label) + cells.map("%17s"::formatted).collect(Collectors.joining())).stripTrailing()
                + "\n";
    }
}
