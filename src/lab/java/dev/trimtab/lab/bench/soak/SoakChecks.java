package dev.trimtab.lab.bench.soak;

import com.google.common.math.Quantiles;
import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Judges the evidence. A run in which nothing happened proves nothing, and fails too. */
final class SoakChecks {
    private static final Duration OLDEST_CHECKPOINT = Duration.ofMinutes(1);
    private static final double MOST_HEAP_GROWTH = 0.1;
    private static final int FEWEST_HEAP_SAMPLES = 3;
    private static final double MEBIBYTE = 1 << 20;

    private SoakChecks() {}

    static List<Check> of(Evidence seen) {
        return List.of(
                faults(seen.faults()),
                budgets(seen.pods()),
                nodes(seen.pool(), seen.pods()),
                bounds(seen.pool()),
                moves(seen.moves()),
                Check.of(
                        "marks",
                        seen.marked().isEmpty(),
                        seen.marked().size() + " nodes left tainted or cordoned" + listed(seen.marked())),
                history(seen.checkpoints(), seen.end()),
                work(seen),
                Check.of(
                        "rest",
                        seen.lateActions() == 0,
                        seen.lateActions() + " evictions, rescales and changes to nodes after everything had settled"),
                Check.of(
                        "crashes",
                        seen.crashes().isEmpty(),
                        seen.crashes().size() + " replicas crashed" + listed(seen.crashes())),
                heap(seen.heap()));
    }

    private static Check faults(Map<String, Integer> faults) {
        return Check.of(
                "faults",
                !faults.containsValue(0),
                faults.entrySet().stream()
                        .map(entry -> entry.getValue() + " " + entry.getKey())
                        .collect(Collectors.joining(", ")));
    }

    private static Check budgets(Evidence.Pods pods) {
        return Check.of(
                "budgets",
                pods.fewestReady() >= Shop.FEWEST_READY && pods.deletions() == 0,
                pods.evictions() + " evictions and " + pods.deletions() + " plain deletions; at least "
                        + pods.fewestReady() + " pods of each workload were ready, where the budgets ask for "
                        + Shop.FEWEST_READY);
    }

    private static Check nodes(Evidence.Pool pool, Evidence.Pods pods) {
        return Check.of(
                "nodes",
                pool.killedPods().isEmpty() && pods.keepers() == 1,
                pool.removed() + " removed, with " + pool.killedPods().size() + " pods still on them"
                        + listed(pool.killedPods()) + "; the pod that must stay was replaced " + (pods.keepers() - 1)
                        + " times");
    }

    private static Check bounds(Evidence.Pool pool) {
        return Check.of(
                "bounds",
                pool.sizes().stream()
                        .allMatch(seen -> seen.smallest() >= seen.allowed().min()
                                && seen.largest() <= seen.allowed().max()),
                pool.sizes().stream()
                        .map(seen -> "pool " + seen.allowed().id() + " had " + seen.smallest() + " to " + seen.largest()
                                + " machines, and may have " + seen.allowed().min() + " to "
                                + seen.allowed().max())
                        .collect(Collectors.joining("; ")));
    }

    private static Check moves(Evidence.Moves moves) {
        return Check.of(
                "moves",
                moves.begun() > 0 && moves.surges() > 0 && !moves.gap() && moves.leftOver() == 0,
                moves.begun() + " consolidations and " + moves.surges() + " surges, of which " + moves.leftOver()
                        + " left a pod behind; the single replica was " + (moves.gap() ? "not " : "") + "always Ready");
    }

    private static Check history(List<Evidence.Saved> versions, Instant end) {
        if (versions.isEmpty()) {
            return Check.of("history", false, "no checkpoint was written");
        }
        long losses = IntStream.range(1, versions.size())
                .filter(i -> versions.get(i).samples() < versions.get(i - 1).samples()
                        || versions.get(i)
                                .firstSample()
                                .isAfter(versions.get(i - 1).firstSample()))
                .count();
        Evidence.Saved last = versions.getLast();
        Duration age = Duration.between(last.lastSample(), end);
        return Check.of(
                "history",
                losses == 0 && age.compareTo(OLDEST_CHECKPOINT) <= 0,
                losses + " of " + versions.size() + " checkpoint versions lost samples; the last has " + last.samples()
                        + " over " + Durations.format(Duration.between(last.firstSample(), last.lastSample()))
                        + ", and is " + Durations.format(age) + " old");
    }

    private static Check work(Evidence seen) {
        return Check.of(
                "work",
                seen.unsettled().isEmpty()
                        && IntStream.of(
                                        seen.pods().rescales(),
                                        seen.pods().evictions(),
                                        seen.pool().added(),
                                        seen.pool().removed())
                                .allMatch(count -> count > 0),
                seen.pods().rescales() + " rescales and " + seen.pool().added() + " nodes added; after the load "
                        + (seen.unsettled().isEmpty()
                                ? "everything returned to its minimum"
                                : "not everything returned" + listed(seen.unsettled())));
    }

    /** Medians of the first and the last third, since the number of pods changes from one sample to the next. */
    private static Check heap(@Nullable List<Long> samples) {
        if (samples == null) {
            return new Check(
                    "heap",
                    Check.Result.SKIPPED,
                    "it needs a run of " + Durations.format(Soak.SHORTEST_FOR_HEAP)
                            + " or more on a JDK, which has jcmd");
        }
        if (samples.size() < FEWEST_HEAP_SAMPLES) {
            return Check.of("heap", false, "no leader lived for " + FEWEST_HEAP_SAMPLES + " samples");
        }
        int third = samples.size() / 3;
        double early = Quantiles.median().compute(samples.subList(0, third));
        double late = Quantiles.median().compute(samples.reversed().subList(0, third));
        return Check.of(
                "heap",
                late <= early * (1 + MOST_HEAP_GROWTH),
                String.format(
                                Locale.ROOT,
                                "one leader's live heap went from %.1f to %.1f MiB (%+.1f%%); samples: ",
                                early / MEBIBYTE,
                                late / MEBIBYTE,
                                100 * (late / early - 1))
                        + samples.stream()
                                .map(bytes -> String.format(Locale.ROOT, "%.1f", bytes / MEBIBYTE))
                                .collect(Collectors.joining(" ")));
    }

    private static String listed(List<String> items) {
        return items.isEmpty() ? "" : " " + items;
    }
}
