package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;

/**
 * A target's {@code /scale}.
 *
 * @param replicas {@code spec.replicas}
 * @param existing {@code status.replicas}
 * @param selector as {@code kubectl -l} takes it; empty if the target gives none
 */
public record Scale(Ref target, int replicas, int existing, String selector) {

    public static Scale of(Workload workload) {
        return new Scale(
                workload.ref(),
                workload.replicas(),
                workload.currentReplicas(),
                workload.selector().toString());
    }

    public Scale withReplicas(int newReplicas) {
        return new Scale(target, newReplicas, existing, selector);
    }
}
