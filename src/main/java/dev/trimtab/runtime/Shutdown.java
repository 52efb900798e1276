package dev.trimtab.runtime;

import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicReference;

/** Runs a program's clean-up while the Kubernetes client and Vert.x still work. */
@Singleton
final class Shutdown {
    private static final AtomicReference<Runnable> CLEAN_UP = new AtomicReference<>(() -> {});

    static void before(Runnable cleanUp) {
        CLEAN_UP.set(cleanUp);
    }

    void stopping(@Observes ShutdownEvent event) {
        CLEAN_UP.getAndSet(() -> {}).run();
    }
}
