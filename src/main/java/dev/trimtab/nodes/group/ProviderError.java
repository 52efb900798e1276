package dev.trimtab.nodes.group;

/**
 * Why a provider refused a change, or could not create an instance.
 *
 * @param code a short name for the status ConfigMap, such as {@code ProvisioningFailed}
 */
public record ProviderError(ErrorClass errorClass, String code, String message) {
    public enum ErrorClass {
        /** The cloud has no capacity or quota left. */
        OUT_OF_RESOURCES,
        /** The provider asked us to slow down. */
        THROTTLED,
        /** The group changed after it was read. Nothing is wrong with it: refresh and decide again. */
        CONFLICT,
        OTHER
    }

    public static ProviderError other(String code, String message) {
        return new ProviderError(ErrorClass.OTHER, code, message);
    }
}
