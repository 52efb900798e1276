package dev.trimtab.scaler.nodes.scaleup;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Picks one option: groups that have not failed lately, then each expander's best in turn, and a last tie by lot. */
record ExpanderChain(List<Expander> expanders, Priorities.Ranking ranking, RandomGenerator random) {
    /** Equal waste can differ in its last digits when it is reached by different divisions. */
    private static final double SAME_WASTE = 1e-9;

    ExpansionOption among(List<ExpansionOption> options) {
        List<ExpansionOption> best = lowest(options, option -> option.group().failedLately());
        for (Expander expander : expanders) {
            best = switch (expander) {
                case LEAST_WASTE -> lowest(best, option -> Math.round(option.waste() / SAME_WASTE));
                case PRIORITY ->
                    lowest(best, option -> -ranking.of(option.group().id()));
                case MOST_PODS -> lowest(best, option -> -option.pods());
                case LEAST_NODES -> lowest(best, ExpansionOption::nodes);
                case RANDOM -> List.of(draw(best));
            };
        }
        return draw(best);
    }

    private ExpansionOption draw(List<ExpansionOption> options) {
        return options.get(options.size() == 1 ? 0 : random.nextInt(options.size()));
    }

    private static <T extends Comparable<T>> List<ExpansionOption> lowest(
            List<ExpansionOption> options, Function<ExpansionOption, T> score) {
        T lowest = options.stream().map(score).min(Comparator.naturalOrder()).orElseThrow();
        return options.stream()
                .filter(option -> score.apply(option).equals(lowest))
                .toList();
    }
}
