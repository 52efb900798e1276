package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code resourcePolicy.containerPolicies}.
 *
 * @param minAllowed without zeros, which mean unset
 * @param controlled the resources that get a recommendation
 */
public record ContainerPolicy(
        boolean off,
        Resources minAllowed,
        Resources maxAllowed,
        Set<String> controlled,
        boolean requestsOnly,
        Overrides overrides,
        @Nullable StartupBoost boost) {
    /** The resources that can be recommended, in the order that messages list them. */
    public static final List<String> RESOURCES = List.of(Resources.CPU, Resources.MEMORY);

    public static final ContainerPolicy DEFAULT = bounded(Resources.NONE, Resources.NONE);

    /** What a policy sets in place of the recommender's flags; null where it leaves the flag in force. */
    public record Overrides(
            @Nullable Double oomBumpUpRatio,
            @Nullable Long oomMinBumpUp,
            @Nullable Duration memoryWindow,
            @Nullable Long memoryWindowCount) {
        public static final Overrides NONE = new Overrides(null, null, null, null);
    }

    public static ContainerPolicy bounded(Resources minAllowed, Resources maxAllowed) {
        return new ContainerPolicy(false, minAllowed, maxAllowed, Set.copyOf(RESOURCES), false, Overrides.NONE, null);
    }

    public boolean controls(String resource) {
        return !off && controlled.contains(resource);
    }

    /** Raises to {@code minAllowed}, then lowers to {@code maxAllowed}. A clamped value keeps the bound's notation. */
    public Quantity clamp(String resource, Quantity amount) {
        Quantity raised = amount.max(minAllowed.orZero(resource));
        Quantity most = maxAllowed.get(resource);
        return most == null ? raised : raised.min(most);
    }
}
