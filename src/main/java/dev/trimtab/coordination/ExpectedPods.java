package dev.trimtab.coordination;

import dev.trimtab.model.Pod;
import dev.trimtab.model.Ref;
import java.time.Instant;

/**
 * Pods that do not exist yet but soon will. They never cause an eviction.
 *
 * @param source the IHPA or VPA that expects them
 * @param shape one such pod, unbound
 * @param count how many, beyond those that exist
 */
public record ExpectedPods(Ref source, Cause cause, Pod shape, int count, Instant expires) {
    public enum Cause {
        /** Room is kept for them, but nodes are bought only with {@code --provision-ahead}. */
        FORECAST,
        /** A pod waits to be replaced by a larger one, for which no node has room. */
        RESIZE
    }
}
