package dev.trimtab.lab.bench.cluster;

import static java.util.Objects.requireNonNull;

import dev.trimtab.lab.bench.cluster.load.Fixtures;
import dev.trimtab.lab.bench.cluster.measure.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures of one size as text: a row for each figure, and a column for each contender. */
public final class FigureTable {
    private static final int TARGETS_AT_NODES = 1_000;
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private FigureTable() {}

    public static String of(ClusterBench.Result result, boolean synthetic) {
        SequencedMap<String, Function<Figure, Optional<Double>>> columns = new LinkedHashMap<>();
        result.columns()
                .forEach((name, figures) -> columns.put(name, figure -> Optional.ofNullable(figures.get(figure))));
        Function<Figure, Optional<Double>> upstream = columns.get(ClusterBench.UPSTREAM);
        if (upstream != null && columns.size() > 1) {
            var ours = requireNonNull(columns.firstEntry());
            columns.put(
                    ours.getKey() + "/upstream",
                    figure -> ours.getValue()
                            .apply(figure)
                            .flatMap(value -> upstream.apply(figure)
                                    .filter(theirs -> theirs > 0)
                                    .map(theirs -> value / theirs)));
        }
        if (result.nodes() == TARGETS_AT_NODES) {
            columns.put("native's target", Figure::target);
        }
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d nodes and %,d pods on %s API server%n",
                result.nodes(),
                result.nodes() * Fixtures.PODS_A_WORKLOAD,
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
