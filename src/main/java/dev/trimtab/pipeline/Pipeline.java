package dev.trimtab.pipeline;

import static java.util.Objects.requireNonNull;

import dev.trimtab.decision.Decision;
import dev.trimtab.threads.FairQueue;
import dev.trimtab.threads.Fatal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.multi.processors.UnicastProcessor;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pass for each key that is due. A key is queued at most once, and a pass reads the latest state, so a flood of
 * events costs no memory and no queue outgrows the number of keys.
 */
public final class Pipeline<K> {
    private static final Logger LOG = Logger.getLogger(Pipeline.class);
    private static final Duration CHECK_WHILE_WAITING = Duration.ofMillis(250);
    private static final Duration CHECK_WHILE_RUNNING = Duration.ofSeconds(2);
    private static final Duration FIRST_RETRY = Duration.ofMillis(250);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    /** Keeps a Decision that names a time just past from spinning. */
    private static final Duration SHORTEST_SLEEP = Duration.ofMillis(50);

    /** So many events for one pass are a flood. */
    private static final int FLOOD = 10;

    private static final int REST_OVER_WORK = 7;

    record Pace(
            Duration idle,
            Duration longestWait,
            Duration longestRest,
            @Nullable Duration longestIdle) {}

    /** How many passes run at once: so many for the keys of one namespace, and so many in all. */
    record Concurrency<K>(Function<K, String> namespaceOf, int share, int inAll) {}

    /** What is known of one key. It is busy from the moment it is queued until its pass ends. */
    private static final class Slot {
        boolean due;
        boolean busy;
        long firstEvent;
        long lastEvent;
        int events;
        long restUntil = System.nanoTime();
        int failures;

        @Nullable
        ScheduledFuture<?> timer;
    }

    private final Passes<K> passes;
    private final Pace pace;
    private final Concurrency<K> concurrency;
    private final FairQueue<K> waiting;
    private final ScheduledExecutorService timers;
    private final InstantSource clock;
    private final Map<K, Slot> slots = new HashMap<>();
    private final Set<K> parked = new LinkedHashSet<>();
    private final UnicastProcessor<K> queue = UnicastProcessor.create();
    private final List<Cancellable> subscriptions = new CopyOnWriteArrayList<>();
    private volatile boolean stopped;

    Pipeline(
            Passes<K> passes,
            Pace pace,
            Concurrency<K> concurrency,
            ScheduledExecutorService timers,
            InstantSource clock) {
        this.concurrency = concurrency;
        this.waiting = new FairQueue<>(concurrency.share(), concurrency.inAll());
        this.passes = passes;
        this.pace = pace;
        this.timers = timers;
        this.clock = clock;
    }

    void start(List<Multi<? extends K>> triggers, Executor workers) {
        subscriptions.add(queue.onItem()
                .transformToUni(key -> Uni.createFrom().item(() -> run(key)).runSubscriptionOn(workers))
                .merge(concurrency.inAll())
                .subscribe()
                .with(this::leave, failure -> Fatal.ifError(new InternalError("a pipeline has ended", failure))));
        for (Multi<? extends K> keys : triggers) {
            subscriptions.add(keys.onFailure()
                    .invoke(Fatal::ifError)
                    .onFailure()
                    .invoke(failure -> LOG.error("A trigger failed, and is subscribed to again", failure))
                    .onFailure()
                    .retry()
                    .withBackOff(FIRST_RETRY, LONGEST_RETRY)
                    .indefinitely()
                    .subscribe()
                    .with(this::trigger));
        }
        checkIn(CHECK_WHILE_WAITING);
    }

    /** Makes a key due, as an event would. */
    public synchronized void trigger(K key) {
        Slot slot = slots.computeIfAbsent(key, _ -> new Slot());
        slot.lastEvent = System.nanoTime();
        slot.events = Math.min(FLOOD, slot.events + 1);
        if (!slot.due) {
            slot.due = true;
            slot.firstEvent = slot.lastEvent;
            settle(key);
        }
    }

    void stop() {
        stopped = true;
        subscriptions.forEach(Cancellable::cancel);
    }

    /** Queues a due key if its events have paused or it has waited long enough, and otherwise looks again then. */
    private synchronized void settle(K key) {
        Slot slot = slots.get(key);
        if (slot == null || !slot.due || slot.busy) {
            return;
        }
        long now = System.nanoTime();
        long wait = Math.max(
                slot.restUntil - now,
                Math.min(
                        slot.lastEvent + pace.idle().toNanos() - now,
                        slot.firstEvent + pace.longestWait().toNanos() - now));
        if (wait > 0) {
            schedule(slot, Duration.ofNanos(wait), () -> settle(key));
        } else {
            slot.busy = true;
            enqueue(key);
        }
    }

    private synchronized void enqueue(K key) {
        waiting.add(concurrency.namespaceOf().apply(key), key);
        waiting.next().ifPresent(queue::onNext);
    }

    private synchronized void leave(K key) {
        waiting.done(concurrency.namespaceOf().apply(key));
        waiting.next().ifPresent(queue::onNext);
    }

    private K run(K key) {
        if (stopped || !passes.ready()) {
            park(key);
            return key;
        }
        long began = System.nanoTime();
        passes.run(key, begin(key), result -> finish(key, result, began));
        return key;
    }

    private synchronized void park(K key) {
        parked.add(key);
    }

    private void checkIn(Duration delay) {
        var _ = timers.schedule(
                () -> {
                    if (!stopped) {
                        checkIn(resumeIfReady() ? CHECK_WHILE_RUNNING : CHECK_WHILE_WAITING);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    private boolean resumeIfReady() {
        if (!passes.ready()) {
            return false;
        }
        synchronized (this) {
            List<K> resumed = List.copyOf(parked);
            parked.clear();
            for (K key : resumed) {
                requireNonNull(slots.get(key)).firstEvent = System.nanoTime();
                enqueue(key);
            }
        }
        return true;
    }

    private synchronized long begin(K key) {
        Slot slot = requireNonNull(slots.get(key));
        slot.due = false;
        return slot.firstEvent;
    }

    private synchronized void finish(K key, Pass.Result result, long began) {
        Slot slot = requireNonNull(slots.get(key));
        slot.busy = false;
        long now = System.nanoTime();
        slot.restUntil = now
                + (slot.events < FLOOD
                        ? 0
                        : Math.min(
                                REST_OVER_WORK * (now - began),
                                pace.longestRest().toNanos()));
        slot.events = 0;
        slot.failures = result.retry() ? slot.failures + 1 : 0;
        cancelTimer(slot);
        Optional<Duration> sleep = result.gone() ? Optional.empty() : sleep(result, slot.failures);
        if (slot.due) {
            settle(key);
        } else if (sleep.isPresent()) {
            schedule(slot, sleep.get(), () -> wake(key));
        } else {
            slots.remove(key);
        }
    }

    /** A time that has come is not debounced. */
    private synchronized void wake(K key) {
        Slot slot = slots.get(key);
        if (slot != null && !slot.due && !slot.busy) {
            slot.due = true;
            slot.busy = true;
            slot.firstEvent = System.nanoTime();
            enqueue(key);
        }
    }

    private Optional<Duration> sleep(Pass.Result result, int failures) {
        Instant now = clock.instant();
        Stream<Duration> named = Stream.concat(
                        Decision.nextChange(result.decisions()).stream(), Stream.ofNullable(result.wake()))
                .map(time -> Duration.between(now, time));
        Stream<Duration> backOff = failures == 0
                ? Stream.empty()
                : Stream.of(FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 20)), LONGEST_RETRY);
        return Stream.of(named, backOff, Stream.ofNullable(pace.longestIdle()))
                .flatMap(Function.identity())
                .min(Comparator.naturalOrder())
                .map(shortest -> Collections.max(List.of(shortest, SHORTEST_SLEEP)));
    }

    private void schedule(Slot slot, Duration delay, Runnable then) {
        cancelTimer(slot);
        slot.timer = timers.schedule(then, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    }

    private static void cancelTimer(Slot slot) {
        if (slot.timer != null) {
            slot.timer.cancel(false);
            slot.timer = null;
        }
    }
}
