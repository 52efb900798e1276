package dev.trimtab.platform.threads;

import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Work that must show progress, or else the process fails its liveness check. Waiting for somebody else within a
 * deadline is progress, so an API server that is down restarts nothing.
 */
public final class Pulse implements AutoCloseable {
    /** For work that does little between two signs of life. */
    public static final Duration SHORT = Duration.ofSeconds(30);

    /** For work that waits for a cloud or a metrics backend, whose calls have deadlines of their own. */
    public static final Duration LONG = Duration.ofHours(1);

    private static final long LONGEST_SILENT_WAIT = TimeUnit.SECONDS.toNanos(5);
    private static final Set<Pulse> EXPECTED = ConcurrentHashMap.newKeySet();
    private static final ThreadLocal<@Nullable Pulse> OF_THREAD = new ThreadLocal<>();

    private final String what;
    private final Duration patience;
    private volatile long lastBeat = System.nanoTime();

    private Pulse(String what, Duration patience) {
        this.what = what;
        this.patience = patience;
    }

    /** Expects a {@link #beat} at least this often, until it is closed. */
    public static Pulse expect(String what, Duration patience) {
        Pulse pulse = new Pulse(what, patience);
        EXPECTED.add(pulse);
        return pulse;
    }

    /** Runs work on this thread, and expects it to end or to report {@link #progress} at least this often. */
    public static void during(String what, Duration patience, Runnable work) {
        try (Pulse pulse = expect(what, patience)) {
            OF_THREAD.set(pulse);
            work.run();
        } finally {
            OF_THREAD.remove();
        }
    }

    /** All the work that is overdue, as a clause, if any is. */
    public static Optional<String> stuck() {
        long now = System.nanoTime();
        return EXPECTED.stream()
                .filter(pulse -> now - pulse.lastBeat > pulse.patience.toNanos())
                .map(pulse -> pulse.what + " has made no progress for "
                        + Durations.format(Duration.ofNanos(now - pulse.lastBeat)))
                .sorted()
                .distinct()
                .reduce((one, other) -> one + "; " + other);
    }

    /** A sign of life from whatever this thread is doing. */
    public static void progress() {
        Pulse own = OF_THREAD.get();
        if (own != null) {
            own.beat();
        }
    }

    public static void sleep(Duration length) throws InterruptedException {
        long deadline = System.nanoTime() + length.toNanos();
        for (long step = nextStep(deadline); step > 0; step = nextStep(deadline)) {
            TimeUnit.NANOSECONDS.sleep(step);
        }
    }

    public static <T> T get(Future<T> answer, Duration timeout)
            throws InterruptedException, ExecutionException, TimeoutException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            try {
                return answer.get(nextStep(deadline), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                if (nextStep(deadline) <= 0) {
                    throw e;
                }
            }
        }
    }

    /** Null if nothing has come by the deadline, which is a {@link System#nanoTime}. */
    public static <T> @Nullable T poll(BlockingQueue<T> queue, long deadline) throws InterruptedException {
        T item;
        long step;
        do {
            step = nextStep(deadline);
            item = queue.poll(step, TimeUnit.NANOSECONDS);
        } while (item == null && step > 0);
        return item;
    }

    public void beat() {
        lastBeat = System.nanoTime();
    }

    @Override
    public void close() {
        EXPECTED.remove(this);
    }

    private static long nextStep(long deadline) {
        progress();
        return Math.min(LONGEST_SILENT_WAIT, deadline - System.nanoTime());
    }
}
