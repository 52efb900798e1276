package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Gate 5: the node has come this far in every pass for long enough. One that misses a pass starts again. */
final class UnneededLongEnough implements Gate {
    private final DownConfig config;
    private final Map<String, Instant> before;
    private final Map<String, Instant> since = new HashMap<>();
    private final Instant now;

    /** The clocks are by Node UID. */
    UnneededLongEnough(DownConfig config, Map<String, Instant> before, Instant now) {
        this.config = config;
        this.before = before;
        this.now = now;
    }

    @Override
    public String name() {
        return "clock";
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        Instant start = before.getOrDefault(candidate.node.uid(), now);
        since.put(candidate.node.uid(), start);
        GroupOptions options = candidate.options();
        Duration needed = candidate.ready()
                ? Objects.requireNonNullElse(options.scaleDownUnneededTime(), config.unneededTime())
                : Objects.requireNonNullElse(options.scaleDownUnreadyTime(), config.unreadyTime());
        if (!start.plus(needed).isAfter(now)) {
            return GateResult.PASS;
        }
        String elapsed = Durations.format(Duration.between(start, now));
        return GateResult.blocked(
                        candidate.ready() ? KeepReason.NOT_UNNEEDED_LONG_ENOUGH : KeepReason.NOT_UNREADY_LONG_ENOUGH,
                        "was unneeded for " + elapsed + " of the " + Durations.format(needed) + " required")
                .with("unneededFor", elapsed)
                .until(start.plus(needed));
    }

    Map<String, Instant> clocks() {
        return since;
    }
}
