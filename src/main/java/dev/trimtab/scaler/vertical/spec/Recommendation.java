package dev.trimtab.scaler.vertical.spec;

import com.google.common.collect.ImmutableSortedMap;
import dev.trimtab.core.model.Quantity;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A VPA's recommendations by container name, in the order of the names. */
public record Recommendation(Map<String, ContainerRecommendation> containers) {
    public static final Recommendation NONE = new Recommendation(Map.of());

    public Recommendation {
        containers = ImmutableSortedMap.copyOf(containers);
    }

    public boolean isEmpty() {
        return containers.isEmpty();
    }

    public Optional<ContainerRecommendation> of(String container) {
        return Optional.ofNullable(containers.get(container));
    }

    /** Null where the container or the resource has no recommendation. */
    public @Nullable Quantity target(String container, String resource) {
        ContainerRecommendation recommended = containers.get(container);
        return recommended == null ? null : recommended.target().get(resource);
    }

    /** Whether the two differ in their bounds at most. */
    public boolean hasTargetsOf(Recommendation other) {
        for (Map.Entry<String, ContainerRecommendation> ours : containers.entrySet()) {
            ContainerRecommendation theirs = other.containers.get(ours.getKey());
            if (theirs == null || !theirs.target().equals(ours.getValue().target())) {
                return false;
            }
        }
        return containers.size() == other.containers.size();
    }

    /** For messages: {@code app: cpu 587m, memory 250Mi; logs: cpu 12m}. */
    public String targets() {
        return containers.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue().target())
                .collect(Collectors.joining("; "));
    }
}
