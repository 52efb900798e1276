package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pod's size under a VPA.
 *
 * @param recommendation what is left of the recommendation after every cap; a boost is not in it
 * @param boosted the containers that were given a startup boost, as they were before
 * @param notes by container, for the {@code vpaUpdates} annotation
 */
public record Sized(
        PodSpec spec,
        Recommendation recommendation,
        List<Container> boosted,
        Map<String, List<String>> notes,
        List<Cap> caps) {
    /** Something beside the VPA's own policy that keeps a pod from its target. */
    public record Cap(VerticalReason reason, String message) {}

    public Optional<Cap> cappedBy(VerticalReason reason) {
        return caps.stream().filter(cap -> cap.reason() == reason).findFirst();
    }
}
