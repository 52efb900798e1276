package dev.trimtab.platform.cluster;

import java.util.List;
import java.util.Optional;

/** Something that must be ready before a scaler acts. */
@FunctionalInterface
public interface Source {
    /** What is still missing, as a clause for a message; empty when nothing is. */
    Optional<String> waitingFor();

    static Source all(List<? extends Source> sources) {
        // It is asked before each pass and each admission.
        return () -> {
            for (Source source : sources) {
                Optional<String> missing = source.waitingFor();
                if (missing.isPresent()) {
                    return missing;
                }
            }
            return Optional.empty();
        };
    }
}
