package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.vertical.admission.Sized;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one pass of the updater came to for one VPA.
 *
 * @param waits the pods that are due and must wait, the most urgent first
 * @param cap what keeps the VPA's pods from its target, if anything
 * @param controlled how many running pods the VPA has
 */
public record UpdatePlan(List<Command> commands, List<Waiting> waits, Sized.@Nullable Cap cap, int controlled) {
    public static final UpdatePlan NOTHING = new UpdatePlan(List.of(), List.of(), null, 0);

    public record Waiting(Pod pod, PodStep.Wait reason) {}

    /** The wait that someone on call should hear of first. */
    public Optional<Waiting> firstWait() {
        return waits.stream()
                .filter(waiting -> waiting.reason().blocks())
                .findFirst()
                .or(() -> waits.stream().findFirst());
    }

    public Optional<Instant> nextChange() {
        return waits.stream()
                .map(waiting -> waiting.reason().until())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }
}
