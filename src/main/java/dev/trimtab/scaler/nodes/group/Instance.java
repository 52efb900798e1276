package dev.trimtab.scaler.nodes.group;

import org.jspecify.annotations.Nullable;

/**
 * One machine of a group, whether or not it has become a Node.
 *
 * @param id unique in its group, and not always a Node's provider id
 * @param error why it could not be created; null unless it failed
 */
public record Instance(String id, State state, @Nullable ProviderError error) {
    public enum State {
        CREATING,
        RUNNING,
        /** It runs, and the cloud has given notice that it will take it back. */
        INTERRUPTED,
        DELETING,
        /** A state whose meaning we do not know. It counts towards the target, and is never deleted. */
        UNKNOWN
    }

    public static Instance of(String id, State state) {
        return new Instance(id, state, null);
    }

    public static Instance failed(String id, ProviderError error) {
        return new Instance(id, State.CREATING, error);
    }
}
