package dev.trimtab.scaler.nodes.scaledown;

import static java.util.Objects.requireNonNull;

import dev.trimtab.scaler.nodes.health.Activity;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gate 1: the cluster has been left alone for a while. */
final class Cooldown implements Gate {
    static final String NAME = "cooldown";

    private final DownConfig config;
    private final Activity activity;
    private final Instant now;
    private final Map<String, GateResult> byGroup = new HashMap<>();

    Cooldown(DownConfig config, Activity activity, Instant now) {
        this.config = config;
        this.activity = activity;
        this.now = now;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean leavesClockRunning() {
        return true;
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        return byGroup.computeIfAbsent(candidate.group.id(), group -> longest(config.localCooldowns() ? group : null));
    }

    boolean holdsWholeCluster() {
        return !config.localCooldowns() && longest(null) instanceof GateResult.Blocked;
    }

    private GateResult longest(@Nullable String group) {
        return Stream.of(
                        after(
                                Activity.Kind.ADD,
                                group,
                                config.delayAfterAdd(),
                                "a scale-up (--scale-down-delay-after-add)"),
                        after(
                                Activity.Kind.DELETE,
                                group,
                                config.delayAfterDelete(),
                                "a removal (--scale-down-delay-after-delete)"))
                .flatMap(Optional::stream)
                .max(Comparator.comparing(blocked -> requireNonNull(blocked.until())))
                .map(GateResult.class::cast)
                .orElse(GateResult.PASS);
    }

    private Optional<GateResult.Blocked> after(
            Activity.Kind kind, @Nullable String group, Duration delay, String what) {
        return activity.last(kind, group)
                .map(last -> last.plus(delay))
                .filter(now::isBefore)
                .map(end -> GateResult.blocked(
                                KeepReason.SCALE_DOWN_IN_COOLDOWN, "waits for the cool-down after " + what)
                        .until(end));
    }
}
