package dev.trimtab.cli.flags;

import dev.trimtab.scaler.nodes.group.StartupTaints;
import dev.trimtab.scaler.nodes.health.Backoff;
import dev.trimtab.scaler.nodes.health.HealthConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** When nodes count as late, and groups as broken. */
@RegisterForReflection
final class NodeHealthFlags {
    @Option(
            names = "--max-node-provision-time",
            defaultValue = "15m",
            description = "How long an ordered node may take to become ready.")
    Duration provisionTime;

    @Option(
            names = "--max-node-startup-time",
            defaultValue = "15m",
            description = "How long a registered node counts as starting rather than unready.")
    Duration startupTime;

    @Option(
            names = "--ok-total-unready-count",
            paramLabel = "N",
            defaultValue = "3",
            description = "Unready nodes that are tolerated whatever their share.")
    int okUnready;

    @Option(
            names = "--max-total-unready-percentage",
            paramLabel = "PERCENT",
            defaultValue = "45",
            description = "Beyond this share of unready nodes, scaling stops.")
    double maxUnreadyPercent;

    @Option(
            names = {"--startup-taint", "--ignore-taint"},
            paramLabel = "KEY",
            description = "A taint that means that a node is still starting. Repeatable.")
    List<String> startupTaints = new ArrayList<>();

    @Option(
            names = "--startup-taint-prefix",
            paramLabel = "PREFIX",
            description = "The same for every taint whose key starts like this. Repeatable.")
    List<String> startupTaintPrefixes = new ArrayList<>();

    @Option(
            names = "--initial-node-group-backoff-duration",
            defaultValue = "5m",
            description = "How long a group rests after its first failed scale-up.")
    Duration firstBackoff;

    @Option(
            names = "--max-node-group-backoff-duration",
            defaultValue = "30m",
            description = "The longest that a group rests.")
    Duration longestBackoff;

    @Option(
            names = "--node-group-backoff-reset-timeout",
            defaultValue = "3h",
            description = "How long a failed scale-up is remembered.")
    Duration backoffReset;

    @Option(
            names = "--force-delete-unregistered-nodes",
            description = "Delete instances that never joined, even below the group's minimum.")
    boolean forceDeleteUnregistered;

    @Option(
            names = "--force-delete-failed-nodes",
            description = "Delete instances that could not be created, even below the group's minimum.")
    boolean forceDeleteFailed;

    @Option(
            names = "--unconfirmed-change-timeout",
            description =
                    "How long an order or deletion whose fate is unknown counts as made: 5m, or 1m on Cluster API.")
    @Nullable
    Duration doubt;

    HealthConfig config(Duration usualDoubt) {
        Duration second = Duration.ofSeconds(1);
        return new HealthConfig(
                FlagChecks.atLeast("--max-node-provision-time", provisionTime, second),
                startupTime,
                FlagChecks.atLeast("--ok-total-unready-count", okUnready, 0),
                FlagChecks.between("--max-total-unready-percentage", maxUnreadyPercent, 0, 1000),
                new StartupTaints(
                        Set.copyOf(startupTaints),
                        startupTaintPrefixes.stream()
                                .filter(prefix -> !prefix.isEmpty())
                                .toList()),
                new Backoff.Config(
                        FlagChecks.atLeast("--initial-node-group-backoff-duration", firstBackoff, second),
                        FlagChecks.atLeast("--max-node-group-backoff-duration", longestBackoff, second),
                        backoffReset),
                forceDeleteUnregistered,
                forceDeleteFailed,
                FlagChecks.atLeast(
                        "--unconfirmed-change-timeout", Objects.requireNonNullElse(doubt, usualDoubt), second));
    }
}
