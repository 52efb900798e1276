package dev.trimtab.nodes.fit;

/**
 * Why a pod does not fit a node. {@link #toString} is a clause for a message.
 *
 * @param subject the resource, taint, port, topology key or claim at fault, or empty
 */
public record Misfit(Rule rule, String subject) {
    @Override
    public String toString() {
        return rule.describe(subject);
    }
}
