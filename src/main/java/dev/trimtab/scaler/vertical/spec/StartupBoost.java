package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import java.time.Duration;

/**
 * Extra CPU for a container until it has been Ready for a while.
 *
 * @param factor 1 for a boost by quantity
 * @param extra zero for a boost by factor
 */
public record StartupBoost(int factor, Quantity extra, Duration duration) {
    /** Followed by a container's name, it is the annotation that holds that container's original resources. */
    public static final String ANNOTATION_PREFIX = "vpaCpuStartupBoost/";

    public static boolean isOn(Pod pod) {
        return !pod.annotations().isEmpty()
                && pod.annotations().keySet().stream().anyMatch(name -> name.startsWith(ANNOTATION_PREFIX));
    }

    public Quantity applyTo(Quantity base) {
        return base.times(factor).plus(extra);
    }
}
