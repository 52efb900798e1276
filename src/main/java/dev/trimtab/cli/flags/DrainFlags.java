package dev.trimtab.cli.flags;

import com.google.common.primitives.Ints;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.nodes.drain.DrainConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a drain evicts pods. */
@RegisterForReflection
final class DrainFlags {
    private static final Pattern BAND = Pattern.compile("(-?\\d{1,10}):(\\d{1,9})");

    @Mixin
    KeepFlags keep = new KeepFlags();

    @Option(
            names = "--drain-tolerance",
            paramLabel = "FRACTION",
            defaultValue = "0.5",
            description = "The part of a workload's pods that may be out of service when a drain evicts one.")
    double tolerance;

    @Option(
            names = "--cordon-node-before-terminating",
            defaultValue = "true",
            description = "Cordon a node as well as tainting it.")
    boolean cordon;

    @Option(
            names = "--node-delete-delay-after-taint",
            defaultValue = "5s",
            description = "How long the scheduler gets to see the taint.")
    Duration delayAfterTaint;

    @Option(
            names = "--max-pod-eviction-time",
            defaultValue = "2m",
            description = "How long a refused eviction is retried.")
    Duration maxEvictionTime;

    @Option(
            names = "--max-graceful-termination-sec",
            paramLabel = "SECONDS",
            description = "The longest grace period of an evicted pod. Without it, each pod gets its own.")
    @Nullable
    Integer graceSeconds;

    @Option(
            names = "--drain-priority-config",
            paramLabel = "PRIORITY:SECONDS,...",
            defaultValue = "",
            description = "Evict in bands of rising priority, each with its longest grace period.")
    String priorityBands;

    @Option(
            names = "--daemonset-eviction-for-occupied-nodes",
            defaultValue = "true",
            description = "Evict DaemonSet pods along with the others.")
    boolean daemonsOfOccupied;

    @Option(
            names = "--daemonset-eviction-for-empty-nodes",
            description = "Evict DaemonSet pods from an otherwise empty node.")
    boolean daemonsOfEmpty;

    @Option(
            names = "--node-deletion-delay-timeout",
            defaultValue = "2m",
            description = "How long a delay-deletion annotation holds a drained node.")
    Duration deletionDelayTimeout;

    DrainConfig config(Duration doubt) {
        return new DrainConfig(
                cordon,
                delayAfterTaint,
                maxEvictionTime,
                bands(),
                daemonsOfOccupied,
                daemonsOfEmpty,
                deletionDelayTimeout,
                doubt);
    }

    private List<DrainConfig.Band> bands() {
        if (priorityBands.isEmpty()) {
            Duration longest = graceSeconds == null
                    ? null
                    : Duration.ofSeconds(FlagChecks.atLeast("--max-graceful-termination-sec", graceSeconds, 0));
            return List.of(new DrainConfig.Band(0, longest));
        }
        if (graceSeconds != null) {
            throw new BadInput("--drain-priority-config cannot be combined with --max-graceful-termination-sec");
        }
        return Arrays.stream(priorityBands.split(",", -1)).map(DrainFlags::band).toList();
    }

    private static DrainConfig.Band band(String text) {
        Matcher parts = BAND.matcher(text.strip());
        Integer priority = parts.matches() ? Ints.tryParse(parts.group(1)) : null;
        if (priority == null) {
            throw new BadInput("--drain-priority-config: '" + text + "' is not priority:seconds, such as 1000:60");
        }
        return new DrainConfig.Band(priority, Duration.ofSeconds(Long.parseLong(parts.group(2))));
    }
}
