package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.collect.Comparators;
import dev.trimtab.core.model.Failure;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** Answers that seldom change, by what was asked. One that cannot be renewed is used for a while longer. */
final class Lookups<K, V> {
    private static final Logger LOG = Logger.getLogger(Lookups.class);
    private static final Duration RETRY = Duration.ofMinutes(1);
    private static final int LIFETIMES_KEPT = 12;

    /** The problem says why there is no value. */
    record Answer<V>(Optional<V> value, String problem) {
        V orThrow() {
            return value.orElseThrow(() -> new Failure(problem));
        }
    }

    private record Entry<V>(Answer<V> answer, Instant due, Instant expires) {}

    private final String what;
    private final Duration lifetime;
    private final Function<K, V> read;
    private final Executor executor;
    private final InstantSource clock;
    private final Map<K, Entry<V>> entries = new ConcurrentHashMap<>();
    private final Set<K> underWay = ConcurrentHashMap.newKeySet();

    /** {@code read} runs on the executor, and throws {@link SdkException} or {@link Failure}. */
    Lookups(String what, Duration lifetime, Function<K, V> read, Executor executor, InstantSource clock) {
        this.what = what;
        this.lifetime = lifetime;
        this.read = read;
        this.executor = executor;
        this.clock = clock;
    }

    Answer<V> of(K key) {
        Instant now = clock.instant();
        entries.values().removeIf(entry -> entry.expires().isBefore(now));
        Entry<V> known = entries.get(key);
        if ((known == null || !known.due().isAfter(now)) && underWay.add(key)) {
            executor.execute(() -> renew(key, known));
        }
        return Optional.ofNullable(entries.get(key))
                .map(Entry::answer)
                .orElseGet(() -> new Answer<>(Optional.empty(), what + " has not been read yet"));
    }

    private void renew(K key, @Nullable Entry<V> known) {
        Instant now = clock.instant();
        Instant expires = now.plus(lifetime.multipliedBy(LIFETIMES_KEPT));
        try {
            entries.put(key, new Entry<>(new Answer<>(Optional.of(read.apply(key)), ""), now.plus(lifetime), expires));
        } catch (RuntimeException e) {
            String problem = what + " cannot be read: "
                    + (e instanceof SdkException aws ? AwsClients.describe(aws) : e.getMessage());
            if (known == null) {
                LOG.warnf("AWS: %s", problem);
            }
            Instant again = now.plus(Comparators.max(RETRY, lifetime.dividedBy(LIFETIMES_KEPT)));
            entries.put(
                    key,
                    known != null && known.answer().value().isPresent()
                            ? new Entry<>(known.answer(), again, known.expires())
                            : new Entry<>(new Answer<>(Optional.empty(), problem), again, again.plus(RETRY)));
        } finally {
            underWay.remove(key);
        }
    }
}
