package dev.trimtab.nodes.fit;

import org.jspecify.annotations.Nullable;

/** What is worked out once for all the pods of one namespace, label set and spec. */
final class Profile {
    private final Demand demand;
    private final Cohort cohort;
    private @Nullable Fit fit;

    Profile(Demand demand, Cohort cohort) {
        this.demand = demand;
        this.cohort = cohort;
    }

    Demand demand() {
        return demand;
    }

    Cohort cohort() {
        return cohort;
    }

    /** Null until one of the pods has looked for a place. */
    @Nullable
    Fit fit() {
        return fit;
    }

    void fit(Fit prepared) {
        fit = prepared;
    }
}
