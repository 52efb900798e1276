package dev.trimtab.cli;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.tools.input.UsageCsv;
import dev.trimtab.tools.input.UsageSample;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Feeds a usage file to the recommender's histories, one for each workload. They need their samples in time order. */
final class UsageReplay {
    private static final int MOST_WORKLOADS = 10_000;

    /** What tells workloads apart in a file that has no column for them. */
    @RegisterForReflection
    enum Workloads {
        ONE,
        POD_NAMES {
            @Override
            public String toString() {
                return "pod-names";
            }
        }
    }

    private record Instance(String workload, String pod, String container) {}

    private final UsageCsv file;
    private final RecommenderConfig config;
    private final @Nullable Workloads workloads;
    private final SortedMap<String, UsageHistory> histories = new TreeMap<>();
    private final PodNames podNames = new PodNames();

    /** Of sorted rows, those at the latest time. */
    private final Map<Instance, UsageSample> simultaneous = new HashMap<>();

    private Instant latest = Instant.MIN;
    private long repeats;

    private UsageReplay(UsageCsv file, RecommenderConfig config, @Nullable Workloads workloads) {
        this.file = file;
        this.config = config;
        this.workloads = workloads;
    }

    /** By workload. Reads the file once if its order will do, and otherwise starts again on the sorted rows. */
    static SortedMap<String, UsageHistory> of(
            UsageCsv file, RecommenderConfig config, @Nullable Workloads workloads, Consumer<String> warn) {
        UsageReplay replay = new UsageReplay(file, config, workloads);
        if (!file.forEach(replay::add)) {
            replay = new UsageReplay(file, config, workloads);
            file.forEachSorted(replay::addSorted);
        }
        replay.podNames.clash().ifPresent(clash -> {
            throw new BadInput(file.name() + ": " + clash
                    + ". Add a column workload, or pass --workloads pod-names for one answer each, or --workloads one");
        });
        file.firstAbsent()
                .ifPresent(place -> warn.accept(place + ": no measurement; such cells are skipped, not read as zero"));
        if (replay.repeats > 0) {
            warn.accept(replay.repeats + " rows repeat another, and count once");
        }
        return replay.histories;
    }

    /** False if some of the sample was dropped, for coming late or again. */
    private boolean add(UsageSample sample) {
        if (sample.cpuMillis() == UsageSample.ABSENT && sample.memoryBytes() == UsageSample.ABSENT) {
            return true;
        }
        String workload = sample.workload();
        if (workloads == Workloads.POD_NAMES && !file.namesWorkloads()) {
            String stem = podNames.stemOf(sample.pod());
            workload = (workload.isEmpty() ? "" : workload + "/") + (stem.isEmpty() ? sample.pod() : stem);
        } else if (workloads == null && !file.namesWorkloads()) {
            podNames.note(sample);
        }
        UsageHistory history = histories.computeIfAbsent(workload, _ -> new UsageHistory(config));
        if (histories.size() > MOST_WORKLOADS) {
            throw new BadInput(file.name() + " has more than " + MOST_WORKLOADS + " workloads, the limit for one file");
        }
        return history.add(sample.time(), sample.pod(), sample.container(), sample.cpuMillis(), sample.memoryBytes());
    }

    private void addSorted(UsageSample sample) {
        if (sample.time().isAfter(latest)) {
            latest = sample.time();
            simultaneous.clear();
        }
        simultaneous.merge(
                new Instance(sample.workload(), sample.pod(), sample.container()),
                sample,
                (one, other) -> new UsageSample(
                        one.time(),
                        one.workload(),
                        one.pod(),
                        one.container(),
                        agreed(one, one.cpuMillis(), other.cpuMillis()),
                        agreed(one, one.memoryBytes(), other.memoryBytes())));
        repeats += add(sample) ? 0 : 1;
    }

    /** With two values for one time, the order of the rows would decide. */
    private long agreed(UsageSample sample, long one, long other) {
        if (one != other && one != UsageSample.ABSENT && other != UsageSample.ABSENT) {
            throw new BadInput(
                    file.name() + ": container " + sample.container() + " of pod " + sample.pod()
                            + " has two different rows for " + sample.time()
                            + ". If they are of different namespaces or clusters, add a column namespace or cluster; if the clocks went back, pass --timezone");
        }
        return Math.max(one, other);
    }
}
