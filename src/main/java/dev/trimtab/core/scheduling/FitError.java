package dev.trimtab.core.scheduling;

/**
 * Why a pod does not fit a node. {@link #toString} is a clause for a message.
 *
 * @param subject the resource, taint, port, topology key or claim at fault, or empty
 */
public record FitError(FilterName rule, String subject) {
    @Override
    public String toString() {
        return rule.describe(subject);
    }
}
