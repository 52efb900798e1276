package dev.trimtab.platform.context;

import java.util.Optional;

/** One scaler's part in the life of the process. Its constructor starts the watches and routes that every replica needs. */
public interface ScalerController {
    /** This replica now leads, or observes: start the pipelines. Called once, and must not wait for the cluster. */
    void lead();

    /** What this scaler needs in order to serve. Readiness waits for it; an absent CRD must not be a reason. */
    default Optional<String> notServing() {
        return Optional.empty();
    }

    /** The process is ending. Pipelines have stopped, and writes still work for a leader. Returns within 20 s. */
    default void stop() {}
}
