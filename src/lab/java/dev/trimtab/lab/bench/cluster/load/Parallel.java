package dev.trimtab.lab.bench.cluster.load;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the API server busy with a few requests at once. */
public final class Parallel {
    private static final int THREADS = 8;

    private Parallel() {}

    /** Runs the step for 0 and each number up to the count, and throws the first failure. */
    public static void each(int count, IntConsumer step) {
        AtomicInteger next = new AtomicInteger();
        Runnable share = () -> {
            try {
                for (int number = next.getAndIncrement(); number < count; number = next.getAndIncrement()) {
                    step.accept(number);
                }
            } finally {
                next.set(count);
            }
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            Stream.generate(() -> CompletableFuture.runAsync(share, threads))
                    .limit(THREADS)
                    .toList()
                    .forEach(Parallel::join);
        }
    }

    /** The result, or what was thrown in its place. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
