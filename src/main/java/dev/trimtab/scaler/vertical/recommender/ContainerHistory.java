package dev.trimtab.scaler.vertical.recommender;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.function.Predicate;

/** All that is known of one container name, over every pod that has had it. Times are milliseconds since 1970. */
final class ContainerHistory {
    private static final double CPU_SAMPLE_WEIGHT = 0.1;
    private static final long NEVER = Long.MIN_VALUE;

    /** A sample vouches for so long at most, so that a gap is no history. */
    private static final Duration LONGEST_SAMPLE = Duration.ofMinutes(10);

    /** One pod's container: when it was last sampled, and its open memory window. */
    private static final class Instance {
        long lastCpu = NEVER;
        long lastMemory = NEVER;
        long windowEnd = NEVER;
        long measuredPeak;
        long peak;
    }

    private final Histogram cpu;
    /** An open window's peak may still rise, so it joins only when the window closes. */
    private final Histogram closedPeaks;
    /** By pod, the least recently sampled first. */
    private final SequencedMap<String, Instance> instances = new LinkedHashMap<>(2, 0.75f, true);

    private RecommenderConfig.Peaks peaks;
    private long firstSample = Long.MAX_VALUE;
    private long lastSample = NEVER;
    private long samples;
    private long lastActive = NEVER;

    ContainerHistory(RecommenderConfig config, RecommenderConfig.Peaks peaks) {
        this.cpu = new Histogram(Buckets.CORES, config.cpu().halfLife());
        this.closedPeaks = new Histogram(Buckets.BYTES, config.memory().halfLife());
        this.peaks = peaks;
    }

    void configure(RecommenderConfig.Peaks newPeaks) {
        peaks = newPeaks;
    }

    /** A negative amount is absent. Returns whether any of the sample was new. */
    boolean add(long time, String pod, long cpuMillis, long memoryBytes) {
        Instance instance = instances.computeIfAbsent(pod, _ -> new Instance());
        boolean newCpu = cpuMillis >= 0 && time > instance.lastCpu;
        boolean newMemory = memoryBytes >= 0 && time > instance.lastMemory;
        if (newCpu) {
            instance.lastCpu = time;
            cpu.add(cpuMillis / 1000.0, CPU_SAMPLE_WEIGHT, time);
            firstSample = Math.min(firstSample, time);
            lastSample = Math.max(lastSample, time);
            samples++;
        }
        if (memoryBytes >= 0 && time >= instance.lastMemory) {
            instance.lastMemory = time;
            raisePeak(instance, time, memoryBytes);
            instance.measuredPeak = Math.max(instance.measuredPeak, memoryBytes);
        }
        lastActive = Math.max(lastActive, time);
        return newCpu || newMemory;
    }

    /** Returns the memory sample that the kill stands for, or nothing if the kill is too old to count. */
    OptionalLong addOutOfMemory(long time, String pod, long memoryBytes) {
        Instance instance = instances.computeIfAbsent(pod, _ -> new Instance());
        long used = Math.min(UsageEstimator.MOST, Math.max(memoryBytes, instance.measuredPeak));
        if (time + peaks.window().toMillis() < instance.lastMemory) {
            return OptionalLong.empty();
        }
        long needed = Math.max(
                used + Math.min(UsageEstimator.MOST, peaks.oomMinBumpUp()),
                UsageEstimator.scale(used, peaks.oomBumpUpRatio()));
        raisePeak(instance, time, needed);
        lastActive = Math.max(lastActive, time);
        return OptionalLong.of(needed);
    }

    void assumePeak(long time, String pod, long bytes) {
        raisePeak(instances.computeIfAbsent(pod, _ -> new Instance()), time, bytes);
    }

    int pods() {
        return instances.size();
    }

    void closeEldest() {
        addPeak(closedPeaks, instances.pollFirstEntry().getValue());
    }

    void closeUnless(Predicate<String> livePod) {
        instances.entrySet().removeIf(entry -> {
            boolean gone = !livePod.test(entry.getKey());
            if (gone) {
                addPeak(closedPeaks, entry.getValue());
            }
            return gone;
        });
    }

    boolean expired(long now) {
        return (now - (double) lastActive) / peaks.window().toMillis() >= peaks.windowCount();
    }

    Histogram cpu() {
        return cpu;
    }

    /** The peaks of all windows, the open ones too. */
    Histogram memory() {
        Histogram all = closedPeaks.copy();
        instances.values().forEach(instance -> addPeak(all, instance));
        return all;
    }

    /** How many intervals of history there are, counting a sample as one minute at most. */
    double confidence(Duration interval) {
        double lifespan = lastSample > firstSample ? (double) (lastSample - firstSample) : 0;
        return Math.min(lifespan / interval.toMillis(), samples / (interval.toMillis() / 60_000.0));
    }

    Duration covered() {
        long lifespan = lastSample > firstSample ? lastSample - firstSample : 0;
        return Duration.ofMillis(Math.min(lifespan, LongMath.saturatedMultiply(samples, LONGEST_SAMPLE.toMillis())));
    }

    /**
     * Open windows are left out, since whoever loads this samples them again and would count them twice. But where
     * they hold the target up, as after an OOM kill, leaving them out would shrink pods at each restart.
     */
    Checkpoint save(double targetPercentile) {
        Histogram all = memory();
        boolean needsOpenWindows = all.percentile(targetPercentile) > closedPeaks.percentile(targetPercentile);
        boolean sampled = firstSample <= lastSample;
        return new Checkpoint(
                cpu.save(),
                (needsOpenWindows ? all : closedPeaks).save(),
                sampled ? Instant.ofEpochSecond(firstSample / 1000) : null,
                sampled ? Instant.ofEpochSecond(lastSample / 1000) : null,
                samples);
    }

    void restore(Checkpoint saved, long now) {
        cpu.merge(saved.cpu());
        closedPeaks.merge(saved.memory());
        if (saved.firstSample() != null && saved.lastSample() != null) {
            firstSample = Math.min(firstSample, saved.firstSample().toEpochMilli());
            lastSample = Math.max(lastSample, saved.lastSample().toEpochMilli());
        }
        samples += saved.samples();
        lastActive = Math.max(lastActive, now);
    }

    private void raisePeak(Instance instance, long time, long bytes) {
        if (time >= instance.windowEnd) {
            addPeak(closedPeaks, instance);
            long window = peaks.window().toMillis();
            long grid = instance.windowEnd == NEVER ? time : instance.windowEnd;
            instance.windowEnd = grid + ((time - grid) / window + 1) * window;
            instance.measuredPeak = 0;
            instance.peak = 0;
            closedPeaks.anchor(instance.windowEnd);
        }
        instance.peak = Math.max(instance.peak, bytes);
    }

    private static void addPeak(Histogram histogram, Instance instance) {
        if (instance.windowEnd != NEVER) {
            histogram.add((double) instance.peak, 1, instance.windowEnd);
        }
    }
}
