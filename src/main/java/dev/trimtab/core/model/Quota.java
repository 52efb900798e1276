package dev.trimtab.core.model;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A ResourceQuota. Its {@code scopes} appear as requirements of the scope selector, keyed by scope name. */
public record Quota(Key key, Resources hard, Resources used, Selector scopes) {
    private static final Set<String> KINDS_WITHOUT_DEADLINE =
            Set.of("ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController", "Deployment");

    /** Whether it counts a pod of this spec and this controller. */
    public boolean covers(PodSpec spec, @Nullable Ref owner) {
        return scopes.requirements().stream().allMatch(scope -> switch (scope.key()) {
            case "BestEffort" -> QosClass.of(spec) == QosClass.BEST_EFFORT;
            case "NotBestEffort" -> QosClass.of(spec) != QosClass.BEST_EFFORT;
            case "PriorityClass" ->
                scope.matches(
                        spec.priorityClassName().isEmpty() ? Map.of() : Map.of(scope.key(), spec.priorityClassName()));
            // Whether a pod has a deadline is not kept, so where its owner allows one, both scopes count.
            case "Terminating" -> owner == null || !KINDS_WITHOUT_DEADLINE.contains(owner.kind());
            case "NotTerminating" -> true;
            default -> false;
        });
    }

    /** What a pod takes of the line with this name, such as {@code limits.cpu}. */
    public static Quantity charge(String line, PodSpec spec) {
        if (line.equals(Resources.PODS) || line.equals("count/pods")) {
            return Quantity.of(1, Quantity.Notation.DECIMAL);
        }
        if (!line.startsWith("limits.")) {
            return spec.requests().orZero(line.startsWith("requests.") ? line.substring("requests.".length()) : line);
        }
        String resource = line.substring("limits.".length());
        Quantity sum = spec.total(Container::limits, spec.podLimits()).orZero(resource);
        return sum.signum() == 0 ? sum : sum.plus(spec.overhead().orZero(resource));
    }
}
