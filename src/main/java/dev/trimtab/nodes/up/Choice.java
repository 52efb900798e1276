package dev.trimtab.nodes.up;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Picks one option: groups that have not failed lately, then each expander's best in turn, and a last tie by lot. */
record Choice(List<Expander> expanders, Priorities.Ranking ranking, RandomGenerator random) {
    /** Equal waste can differ in its last digits when it is reached by different divisions. */
    private static final double SAME_WASTE = 1e-9;

    Option among(List<Option> options) {
        List<Option> best = lowest(options, option -> option.group().failedLately());
        for (Expander expander : expanders) {
            best = switch (expander) {
                case LEAST_WASTE -> lowest(best, option -> Math.round(option.waste() / SAME_WASTE));
                case PRIORITY ->
                    lowest(best, option -> -ranking.of(option.group().id()));
                case MOST_PODS -> lowest(best, option -> -option.pods());
                case LEAST_NODES -> lowest(best, Option::nodes);
                case RANDOM -> List.of(draw(best));
            };
        }
        return draw(best);
    }

    private Option draw(List<Option> options) {
        return options.get(options.size() == 1 ? 0 : random.nextInt(options.size()));
    }

    private static <T extends Comparable<T>> List<Option> lowest(List<Option> options, Function<Option, T> score) {
        T lowest = options.stream().map(score).min(Comparator.naturalOrder()).orElseThrow();
        return options.stream()
                .filter(option -> score.apply(option).equals(lowest))
                .toList();
    }
}
