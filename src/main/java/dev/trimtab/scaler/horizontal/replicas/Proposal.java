package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.scaler.horizontal.spec.Measurement;
import java.time.Instant;

/** What one metric asks for. */
sealed interface Proposal {
    /** The time is that of the oldest sample behind it. */
    record Replicas(int count, Measurement measured, Instant sampled) implements Proposal {}

    record Failed(String problem) implements Proposal {}

    /** Saturates, as a cast from a double does. */
    static int ceil(double replicas) {
        return (int) Math.ceil(replicas);
    }
}
