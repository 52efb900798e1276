package dev.trimtab.core.coordination;

import com.google.common.primitives.Ints;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The pause of one workload, as its annotations give it. Whatever cannot be read errs on the side of holding.
 *
 * @param until null for no end
 * @param replicas the count at which it is held, if one was given
 */
public record WorkloadPause(Ref workload, @Nullable Instant until, OptionalInt replicas) {
    /** {@code true}, or the time at which the pause ends. */
    public static final String PAUSED = "trimtab.dev/paused";

    public static final String REPLICAS = "trimtab.dev/paused-replicas";

    public static Optional<WorkloadPause> of(ClusterView view, Ref.Id workload, Instant now) {
        return view.workload(workload).flatMap(found -> of(found, now));
    }

    public static Optional<WorkloadPause> of(ClusterView view, Pod pod, Instant now) {
        return view.ownersOf(pod).stream()
                .flatMap(owner -> of(view, owner.id(), now).stream())
                .findFirst();
    }

    public static Optional<WorkloadPause> of(Workload workload, Instant now) {
        if (!annotates(workload)) {
            return Optional.empty();
        }
        Instant until = end(workload.annotations().getOrDefault(PAUSED, "true"));
        Integer count =
                Ints.tryParse(workload.annotations().getOrDefault(REPLICAS, "").strip());
        return until != null && !until.isAfter(now)
                ? Optional.empty()
                : Optional.of(new WorkloadPause(
                        workload.ref(),
                        until,
                        count == null || count < 0 ? OptionalInt.empty() : OptionalInt.of(count)));
    }

    /** A Deployment's annotations are copied to its ReplicaSets, and stay there after they are removed. */
    public static boolean annotates(Workload workload) {
        Ref owner = workload.owner();
        return (owner == null || !owner.kind().equals(WorkloadKind.DEPLOYMENT.kind()))
                && (workload.annotations().containsKey(REPLICAS)
                        || !workload.annotations().getOrDefault(PAUSED, "false").equalsIgnoreCase("false"));
    }

    public String describe() {
        return workload + " is paused" + (replicas.isPresent() ? " at " + replicas.getAsInt() + " replicas" : "")
                + ": it neither shrinks nor loses a pod until " + Objects.toString(until, "it is resumed");
    }

    /** Null for whatever is no time. */
    public static @Nullable Instant end(String value) {
        try {
            return Instant.parse(value.strip());
        } catch (DateTimeParseException _) {
            return null;
        }
    }
}
