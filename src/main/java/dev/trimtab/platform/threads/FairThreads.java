package dev.trimtab.platform.threads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Threads for one kind of slow work, shared among namespaces by a {@link FairQueue}. They end when they are idle. */
public final class FairThreads {
    private final Executor threads;
    private final FairQueue<Runnable> queue;

    public FairThreads(String name, int share, int inAll) {
        this.threads = Executors.newCachedThreadPool(
                Thread.ofPlatform().daemon().name(name + "-", 1).factory());
        this.queue = new FairQueue<>(share, inAll);
    }

    /** Work whose future has been completed before its turn, as by a time-out, is left out. */
    public synchronized <T> CompletableFuture<T> submit(String namespace, Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        queue.add(namespace, () -> {
            try {
                if (!result.isDone()) {
                    result.complete(work.get());
                }
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            } finally {
                done(namespace);
            }
        });
        queue.next().ifPresent(threads::execute);
        return result;
    }

    public synchronized int waitingIn(String namespace) {
        return queue.waitingIn(namespace);
    }

    private synchronized void done(String namespace) {
        queue.done(namespace);
        queue.next().ifPresent(threads::execute);
    }
}
