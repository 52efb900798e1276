package dev.trimtab.core.model;

/**
 * A PodDisruptionBudget, as far as the Eviction API reads it.
 *
 * @param disruptionsAllowed 0 while the status is behind the spec
 * @param evictsUnready whether a running pod that is not Ready may go without using up a disruption
 */
public record PodDisruptionBudget(
        Key key, Selector selector, int disruptionsAllowed, int desiredHealthy, boolean evictsUnready) {
    public boolean covers(Pod pod) {
        return key.namespace().equals(pod.key().namespace()) && selector.matches(pod.labels());
    }
}
