package dev.trimtab.scaler.vertical.spec;

import java.util.Map;

/** Container policies by name. An exact name beats {@code *}, and the two are not merged. */
public record ResourcePolicy(Map<String, ContainerPolicy> byContainer) {
    public static final ResourcePolicy NONE = new ResourcePolicy(Map.of());
    private static final String ANY = "*";

    public ResourcePolicy {
        byContainer = Map.copyOf(byContainer);
    }

    public static ResourcePolicy forAll(ContainerPolicy policy) {
        return new ResourcePolicy(Map.of(ANY, policy));
    }

    public ContainerPolicy of(String container) {
        return byContainer.getOrDefault(container, byContainer.getOrDefault(ANY, ContainerPolicy.DEFAULT));
    }
}
