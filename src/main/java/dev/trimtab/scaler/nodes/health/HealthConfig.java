package dev.trimtab.scaler.nodes.health;

import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.StartupTaints;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When nodes count as late and groups as broken.
 *
 * @param doubt how long a change whose fate is unknown counts as made
 */
public record HealthConfig(
        Duration provisionTime,
        Duration startupTime,
        int okUnready,
        double maxUnreadyPercent,
        StartupTaints startupTaints,
        Backoff.Config backoff,
        boolean forceDeleteUnregistered,
        boolean forceDeleteFailed,
        Duration doubt) {

    boolean tolerates(int unready, int total) {
        return unready <= okUnready || unready * 100.0 <= maxUnreadyPercent * total;
    }

    Duration provisionTime(NodeGroup group) {
        return Objects.requireNonNullElse(group.options().maxNodeProvisionTime(), provisionTime);
    }

    Duration startupTime(@Nullable NodeGroup group) {
        return Objects.requireNonNullElse(group == null ? null : group.options().maxNodeStartupTime(), startupTime);
    }
}
