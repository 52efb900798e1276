package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A group, and what its health means for growth.
 *
 * @param upcoming how many of its nodes are on order or have not started yet
 * @param unavailable why it must not grow now, as a clause such as {@code in backoff after failed scale-up}
 * @param failedLately when a scale-up last failed, while that should still count against it. Such a group is asked only
 *     for pods that no other can serve, the one that failed longest ago first
 */
public record GroupAvailability(
        NodeGroup group,
        int upcoming,
        @Nullable String unavailable,
        @Nullable Instant failedLately) {}
