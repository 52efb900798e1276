package dev.trimtab.scaler.nodes.group;

/**
 * Why a provider refused a change, or could not create an instance.
 *
 * @param code a short name for the status ConfigMap, such as {@code ProvisioningFailed}
 * @param conflict whether the group had only changed since it was read. Nothing is wrong with it then: refresh and
 *     decide again
 */
public record ProviderError(String code, String message, boolean conflict) {
    public static ProviderError other(String code, String message) {
        return new ProviderError(code, message, false);
    }
}
