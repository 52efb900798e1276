package dev.trimtab.core.coordination;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;

/** From the vertical scaler, so that a drain is planned with the size that a pod comes back with. */
@FunctionalInterface
public interface ReplacementSizes {
    /** The spec that this pod's replacement would have after admission; the pod's own instance if nothing changes. */
    PodSpec of(Pod pod);
}
