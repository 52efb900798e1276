package dev.trimtab.core.scheduling;

import org.jspecify.annotations.Nullable;

/** What is worked out once for all the pods of one namespace, label set and spec. */
final class PodProfile {
    private final PodFootprint demand;
    private final LabelGroup group;
    private @Nullable PodFit fit;

    PodProfile(PodFootprint demand, LabelGroup group) {
        this.demand = demand;
        this.group = group;
    }

    PodFootprint demand() {
        return demand;
    }

    LabelGroup group() {
        return group;
    }

    /** Null until one of the pods has looked for a place. */
    @Nullable
    PodFit fit() {
        return fit;
    }

    void fit(PodFit prepared) {
        fit = prepared;
    }
}
