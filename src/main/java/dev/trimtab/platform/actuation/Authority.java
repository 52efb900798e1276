package dev.trimtab.platform.actuation;

import java.util.Optional;

/** Whether this process may write at this moment. */
@FunctionalInterface
public interface Authority {
    Authority ALWAYS = Optional::empty;
    Authority OBSERVER = () -> Optional.of("--observe is set");

    /** Why it may not, if it may not. */
    Optional<String> refusal();
}
