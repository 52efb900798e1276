package dev.trimtab.vertical.policy;

import dev.trimtab.model.Quantity;
import java.time.Duration;

/**
 * Extra CPU for a container until it has been Ready for a while.
 *
 * @param factor 1 for a boost by quantity
 * @param extra zero for a boost by factor
 */
public record StartupBoost(int factor, Quantity extra, Duration duration) {
    public Quantity applyTo(Quantity base) {
        return base.times(factor).plus(extra);
    }
}
