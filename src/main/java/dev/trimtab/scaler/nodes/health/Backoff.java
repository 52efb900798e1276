package dev.trimtab.scaler.nodes.health;

import dev.trimtab.scaler.nodes.group.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How long one group rests after a failed scale-up. */
public final class Backoff {
    /** The rest doubles from the first to the longest, and starts over once no failure has come for the reset time. */
    public record Config(Duration first, Duration longest, Duration reset) {}

    /** The last failure, and the rest that it earned. */
    public record Rest(ProviderError error, Instant failed, Instant until, Duration length) {}

    private final Config config;
    private @Nullable Rest last;

    Backoff(Config config) {
        this.config = config;
    }

    /** Failures during a rest are of orders placed before it, so they extend it without doubling it. */
    Rest fail(ProviderError error, Instant now) {
        Duration length = remembered(now)
                .map(rest -> rest.until().isAfter(now)
                        ? rest.length()
                        : Collections.min(List.of(rest.length().multipliedBy(2), config.longest())))
                .orElse(config.first());
        last = new Rest(error, now, now.plus(length), length);
        return last;
    }

    Optional<Rest> remembered(Instant now) {
        return Optional.ofNullable(last)
                .filter(rest -> rest.until().isAfter(now)
                        || rest.failed().plus(config.reset()).isAfter(now));
    }
}
