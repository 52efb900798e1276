package dev.trimtab.scaler.horizontal.spec;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code spec.behavior}: how fast replicas may change in each direction. */
public record Behavior(Rules up, Rules down) {
    private static final Duration PERIOD = Duration.ofSeconds(15);

    /** What {@code behavior: {}} means. */
    public static final Behavior DEFAULTS = new Behavior(
            new Rules(
                    Duration.ZERO,
                    Select.MAX,
                    List.of(new Policy(Unit.PODS, 4, PERIOD), new Policy(Unit.PERCENT, 100, PERIOD)),
                    null),
            new Rules(null, Select.MAX, List.of(new Policy(Unit.PERCENT, 100, PERIOD)), null));

    /** A window or tolerance that is null is taken from the flags. */
    public record Rules(
            @Nullable Duration stabilizationWindow,
            Select select,
            List<Policy> policies,
            @Nullable Double tolerance) {}

    public enum Select {
        MAX,
        MIN,
        DISABLED
    }

    public enum Unit {
        PODS,
        PERCENT
    }

    public record Policy(Unit unit, int value, Duration period) {
        /** How far replicas may go within a period that began at {@code start}. Upstream's doubles round as these do. */
        public long limit(long start, boolean up) {
            if (unit == Unit.PODS) {
                return up ? start + value : start - value;
            }
            return (long) (up ? Math.ceil(start * (1 + value / 100.0)) : start * (1 - value / 100.0));
        }
    }
}
