package dev.trimtab.model;

public record PodDisruptionBudget(Key key, Selector selector, int disruptionsAllowed) {
    public boolean covers(Pod pod) {
        return key.namespace().equals(pod.key().namespace()) && selector.matches(pod.labels());
    }
}
