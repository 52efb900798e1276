package dev.trimtab.platform.pipeline;

import com.google.common.collect.Comparators;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operator that turns a stream of keys into the passes that they need. Each key is debounced apart from the others,
 * and is downstream once at most. So a flood of events costs no memory, and no queue outgrows the number of keys.
 */
final class KeyedDebounce<K> {
    private static final Duration FIRST_RETRY = Duration.ofMillis(250);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    /** Keeps a Decision that names a time just past from spinning. */
    private static final Duration SHORTEST_DELAY = Duration.ofMillis(50);

    /** So many events for one pass are a flood. */
    private static final int FLOOD = 10;

    private static final int REST_OVER_WORK = 7;

    private final Pace pace;
    private final Ticker ticker;
    private final Consumer<Due<K>> downstream;
    private final Map<K, KeyState> states = new HashMap<>();

    private KeyedDebounce(Pace pace, Ticker ticker, Consumer<Due<K>> downstream) {
        this.pace = pace;
        this.ticker = ticker;
        this.downstream = downstream;
    }

    static <K> Function<Multi<K>, Multi<Due<K>>> operator(Pace pace, Ticker ticker) {
        return keys -> Multi.createFrom().emitter(emitter -> {
            KeyedDebounce<K> debounce = new KeyedDebounce<>(pace, ticker, emitter::emit);
            emitter.onTermination(keys.subscribe().with(debounce::onEvent, emitter::fail)::cancel);
        });
    }

    private synchronized void onEvent(K key) {
        states.computeIfAbsent(key, KeyState::new).onEvent();
    }

    /** Guarded by the operator's lock. */
    private final class KeyState implements Due<K> {
        private final K key;
        private boolean due;
        private boolean emitted;
        private int events;
        private int failures;
        private long firstEvent;
        private long lastEvent;
        private long began;
        private long restUntil = ticker.nanos();
        private Cancellable timer = () -> {};

        KeyState(K key) {
            this.key = key;
        }

        @Override
        public K key() {
            return key;
        }

        @Override
        public Duration begin() {
            synchronized (KeyedDebounce.this) {
                due = false;
                began = ticker.nanos();
                return Duration.ofNanos(began - firstEvent);
            }
        }

        @Override
        public void done(@Nullable Duration delay) {
            end(false, Stream.of(delay, pace.interval()));
        }

        @Override
        public void failed(@Nullable Duration delay) {
            end(
                    true,
                    Stream.of(
                            delay,
                            pace.interval(),
                            FIRST_RETRY.multipliedBy(1L << Math.min(failures, 20)),
                            LONGEST_RETRY));
        }

        @Override
        public void gone() {
            end(false, Stream.empty());
        }

        void onEvent() {
            lastEvent = ticker.nanos();
            events = Math.min(FLOOD, events + 1);
            if (!due) {
                due = true;
                firstEvent = lastEvent;
                emitIfSettled();
            }
        }

        private void emitIfSettled() {
            if (!due || emitted) {
                return;
            }
            long now = ticker.nanos();
            long wait = Math.max(
                    restUntil - now,
                    Math.min(
                            lastEvent + pace.idle().toNanos() - now,
                            firstEvent + pace.window().toNanos() - now));
            if (wait > 0) {
                after(Duration.ofNanos(wait), this::emitIfSettled);
            } else {
                emit();
            }
        }

        /** A time that has come is not debounced. */
        private void wake() {
            if (!due && !emitted && states.get(key) == this) {
                due = true;
                firstEvent = ticker.nanos();
                emit();
            }
        }

        private void emit() {
            emitted = true;
            downstream.accept(this);
        }

        private void end(boolean failed, Stream<@Nullable Duration> delays) {
            synchronized (KeyedDebounce.this) {
                long now = ticker.nanos();
                restUntil = now
                        + (events < FLOOD
                                ? 0
                                : Math.min(
                                        REST_OVER_WORK * (now - began),
                                        pace.longestRest().toNanos()));
                failures = failed ? failures + 1 : 0;
                events = 0;
                emitted = false;
                timer.cancel();
                if (due) {
                    emitIfSettled();
                    return;
                }
                delays.filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .ifPresentOrElse(
                                delay -> after(Comparators.max(delay, SHORTEST_DELAY), this::wake),
                                () -> states.remove(key));
            }
        }

        private void after(Duration delay, Runnable step) {
            timer.cancel();
            timer = ticker.after(delay, () -> {
                synchronized (KeyedDebounce.this) {
                    step.run();
                }
            });
        }
    }
}
