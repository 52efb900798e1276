package dev.trimtab.platform.pipeline;

import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** A ticker and a clock that move only when a test says so, and run what falls due on its thread. */
final class VirtualTime implements Ticker, InstantSource {
    private record Timer(long due, long serial, Runnable task) {}

    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::serial));
    private long now;
    private long serial;

    @Override
    public long nanos() {
        return now;
    }

    @Override
    public Instant instant() {
        return Instant.EPOCH.plusNanos(now);
    }

    @Override
    public Cancellable after(Duration delay, Runnable task) {
        Timer timer = new Timer(now + delay.toNanos(), serial++, task);
        timers.add(timer);
        return () -> timers.remove(timer);
    }

    void advance(long millis) {
        long end = now + TimeUnit.MILLISECONDS.toNanos(millis);
        while (!timers.isEmpty() && timers.getFirst().due() <= end) {
            Timer next = timers.removeFirst();
            now = Math.max(now, next.due());
            next.task().run();
        }
        now = Math.max(now, end);
    }
}
