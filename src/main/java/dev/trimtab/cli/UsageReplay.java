package dev.trimtab.cli;

import dev.trimtab.input.UsageCsv;
import dev.trimtab.input.UsageSample;
import dev.trimtab.vertical.recommender.History;
import dev.trimtab.vertical.recommender.RecommenderConfig;
import java.time.Instant;
import java.util.function.Consumer;

/** Feeds a usage file to the recommender's history, which needs each container's samples in time order. */
final class UsageReplay {
    private final History history;
    private Instant latest = Instant.MIN;
    private long repeats;

    private UsageReplay(RecommenderConfig config) {
        history = new History(config);
    }

    /** Reads the file once if its order will do, and otherwise starts again on the sorted rows. */
    static History of(UsageCsv file, RecommenderConfig config, Consumer<String> warn) {
        UsageReplay replay = new UsageReplay(config);
        if (!file.forEach(replay::add)) {
            replay = new UsageReplay(config);
            file.forEachSorted(replay::add);
        }
        file.firstAbsent()
                .ifPresent(place -> warn.accept(place + ": no measurement; such cells are skipped, not read as zero"));
        if (replay.repeats > 0) {
            warn.accept(replay.repeats + " rows repeat the time, pod and container of another, and count once");
        }
        return replay.history;
    }

    /** False if the sample may have been dropped for coming late. */
    private boolean add(UsageSample sample) {
        if (sample.cpuMillis() == UsageSample.ABSENT && sample.memoryBytes() == UsageSample.ABSENT) {
            return true;
        }
        boolean added =
                history.add(sample.time(), sample.pod(), sample.container(), sample.cpuMillis(), sample.memoryBytes());
        if (sample.time().isBefore(latest)) {
            return added;
        }
        latest = sample.time();
        repeats += added ? 0 : 1;
        return true;
    }
}
