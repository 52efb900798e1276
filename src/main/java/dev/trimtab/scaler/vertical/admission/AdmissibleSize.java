package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.Units;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The last word on a pod's size. Where the API server would refuse it, the requests go back towards those that the pod
 * came with, just far enough. Every point that this settles on has been checked, or is the pod as it came.
 */
record AdmissibleSize(CappedRecommendation draft, LimitRanges ranges, Quotas quotas) {
    private static final long WHOLE_WAY = 1L << 40;

    List<Sized.Cap> untilAccepted() {
        if (objection(draft.spec(), Set.copyOf(ContainerPolicy.RESOURCES)).isEmpty()) {
            return List.of();
        }
        List<Sized.Cap> caps = new ArrayList<>();
        Set<String> settled = new HashSet<>();
        for (String resource : ContainerPolicy.RESOURCES) {
            LongFunction<Optional<Sized.Cap>> objectionAt = way -> objection(
                    draft.specWith((container, name) -> name.equals(resource)
                            ? partWay(container, name, way)
                            : settled.contains(name) ? draft.request(container, name) : null),
                    Set.of(resource));
            Optional<Sized.Cap> objection = objectionAt.apply(WHOLE_WAY);
            if (objection.isPresent() && !draft.sized(resource).isEmpty()) {
                long way = furthest(objectionAt);
                caps.add(objection.get());
                String note = objection.get().reason() == VerticalReason.CAPPED_BY_QUOTA
                        ? "capped to fit ResourceQuota"
                        : "capped to what the API server accepts";
                draft.sized(resource)
                        .forEach(container ->
                                draft.settle(container, resource, note, partWay(container, resource, way)));
            }
            settled.add(resource);
        }
        return caps;
    }

    private static long furthest(LongFunction<Optional<Sized.Cap>> objectionAt) {
        long accepted = 0;
        long refused = WHOLE_WAY;
        while (refused - accepted > 1) {
            long middle = (accepted + refused) / 2;
            if (objectionAt.apply(middle).isEmpty()) {
                accepted = middle;
            } else {
                refused = middle;
            }
        }
        return accepted;
    }

    /** Null where the container has no request and is to get none. */
    private @Nullable Quantity partWay(Container container, String resource, long way) {
        Quantity wanted = draft.request(container, resource);
        if (wanted == null || way == WHOLE_WAY) {
            return wanted;
        }
        Quantity from = container.requests().orZero(resource);
        Quantity reached = from.plus(Units.scale(
                resource, wanted.minus(from), Quantity.bytes(way), Quantity.bytes(WHOLE_WAY), RoundingMode.DOWN));
        return reached.signum() == 0 ? null : reached;
    }

    private Optional<Sized.Cap> objection(PodSpec spec, Set<String> resources) {
        return ContainerPolicy.RESOURCES.stream()
                .filter(resources::contains)
                .flatMap(resource -> ranges.refusal(spec, resource).stream())
                .findFirst()
                .map(why -> new Sized.Cap(VerticalReason.CAPPED_BY_POD_RULES, why))
                .or(() -> quotas.objection(spec, resources)
                        .map(why -> new Sized.Cap(VerticalReason.CAPPED_BY_QUOTA, why)));
    }
}
