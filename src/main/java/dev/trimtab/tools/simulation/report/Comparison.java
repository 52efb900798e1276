package dev.trimtab.tools.simulation.report;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.trimtab.core.model.Durations;
import dev.trimtab.tools.simulation.RecordedNodes;
import dev.trimtab.tools.simulation.SimulationResult;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.Timeline;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table of totals: a row for each measure, and a column for each variant. */
public final class Comparison {
    private record Measure(String label, int places, ToDoubleFunction<SimulationResult> of) {}

    private static final String NODE_HOURS = "Node-hours";
    private static final String MOST_NODES = "Most nodes";
    private static final List<Measure> MEASURES = List.of(
            new Measure(NODE_HOURS, 1, SimulationResult::nodeHours),
            new Measure("Cost", 2, SimulationResult::cost),
            new Measure(MOST_NODES, 0, SimulationResult::peakNodes),
            new Measure("Replica-hours", 1, SimulationResult::replicaHours),
            new Measure("CPU slack, core-hours", 1, SimulationResult::cpuSlackCoreHours),
            new Measure("Memory slack, GiB-hours", 1, SimulationResult::memorySlackGibHours),
            new Measure("Under-provisioned, hours", 2, SimulationResult::underProvisionedHours),
            new Measure("Waiting for a node, pod-hours", 2, SimulationResult::pendingPodHours),
            new Measure("Evictions", 0, SimulationResult::evictions),
            new Measure("OOM kills", 0, SimulationResult::oomKills));

    private Comparison() {}

    public static String text(Scenario scenario, List<SimulationResult> outcomes) {
        StringBuilder text = new StringBuilder(
                plain(scenario.name()) + ": " + span(scenario.time()) + "\n\n" + aligned(rows(scenario, outcomes)));
        for (SimulationResult outcome : outcomes) {
            if (!outcome.warnings().isEmpty()) {
                text.append("\nThe first warning of each kind in ")
                        .append(plain(outcome.name()))
                        .append(":\n");
                outcome.warnings()
                        .values()
                        .forEach(warning ->
                                text.append("  ").append(plain(warning)).append('\n'));
            }
        }
        return text.toString();
    }

    /** The first column to the left, and the others to the right. */
    public static String aligned(List<List<String>> rows) {
        int[] widths = new int[rows.getFirst().size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0));
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            text.append(Strings.padEnd(plain(row.getFirst()), widths[0], ' '));
            IntStream.range(1, widths.length)
                    .forEach(column -> text.append(Strings.padStart(plain(row.get(column)), widths[column] + 3, ' ')));
            text.append('\n');
        }
        return text.toString();
    }

    public static String number(double value, int places) {
        return BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).toPlainString();
    }

    static String span(Timeline time) {
        return Durations.format(time.duration()) + " from " + time.start() + ", in steps of "
                + Durations.format(time.step());
    }

    static List<List<String>> rows(Scenario scenario, List<SimulationResult> outcomes) {
        Optional<Map<String, String>> recorded = RecordedNodes.of(scenario)
                .map(nodes -> Map.of(
                        "",
                        "recorded",
                        NODE_HOURS,
                        number(nodes.nodeHours(), 1),
                        MOST_NODES,
                        number(nodes.peakNodes(), 0)));
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(Stream.of(""), outcomes.stream().map(SimulationResult::name))
                .toList());
        MEASURES.forEach(measure -> rows.add(Stream.concat(
                        Stream.of(measure.label()),
                        outcomes.stream().map(outcome -> number(measure.of().applyAsDouble(outcome), measure.places())))
                .toList()));
        recorded.ifPresent(cells -> rows.replaceAll(row -> Streams.concat(
                        row.stream().limit(1),
                        Stream.of(cells.getOrDefault(row.getFirst(), "")),
                        row.stream().skip(1))
                .toList()));
        return rows;
    }

    private static String plain(String text) {
        return text.replaceAll("\\p{Cntrl}", " ");
    }
}
