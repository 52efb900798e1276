package dev.trimtab.runtime;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.platform.context.Platform;
import io.quarkus.arc.Arc;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import jakarta.enterprise.context.Dependent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Starts Quarkus, which only the controller needs. */
@Dependent
@Unremovable
public final class Host implements QuarkusApplication {
    /** What Quarkus must know before it starts. The address is where metrics and health are served. */
    public record Settings(Connection cluster, HostAndPort http, boolean verbose, boolean logsJson) {}

    /** A command's work. One that runs until it is stopped calls {@link Host#awaitExit}. */
    @FunctionalInterface
    public interface Program {
        void run(Platform platform);
    }

    private static final AtomicReference<Program> PROGRAM = new AtomicReference<>(_ -> {});
    private static final AtomicReference<Optional<RuntimeException>> FAILURE = new AtomicReference<>(Optional.empty());

    /** Runs the program and stops Quarkus. What the program throws is thrown here. */
    public static void run(Settings settings, Program program) {
        configure(settings);
        PROGRAM.set(program);
        Quarkus.run(Host.class, (_, failure) -> {
            if (failure != null) {
                fail(new Failure(
                        "cannot start: " + Throwables.getRootCause(failure).getMessage(), failure));
            }
        });
        FAILURE.get().ifPresent(failure -> {
            throw failure;
        });
    }

    /** Waits for a signal or for {@link #fail}. The process does not end before {@code cleanUp} has returned. */
    public static void awaitExit(Runnable cleanUp) {
        Shutdown.before(cleanUp);
        Quarkus.waitForExit();
    }

    /** Ends a running program from any thread, with this as its result. */
    public static void fail(RuntimeException failure) {
        FAILURE.compareAndSet(Optional.empty(), Optional.of(failure));
        Quarkus.asyncExit();
    }

    @Override
    public int run(String... args) {
        try {
            PROGRAM.get().run(Arc.container().select(Platform.class).get());
        } catch (RuntimeException e) {
            FAILURE.set(Optional.of(e));
        }
        return 0;
    }

    private static void configure(Settings settings) {
        ClientProducer.choose(settings.cluster());
        HostAndPort http = settings.http();
        requireFree(http);
        System.setProperty("quarkus.http.host", http.getHost());
        System.setProperty("quarkus.http.port", Integer.toString(http.getPort()));
        System.setProperty("quarkus.log.console.json.enabled", Boolean.toString(settings.logsJson()));
        if (settings.verbose()) {
            System.setProperty("quarkus.log.category.\"dev.trimtab\".level", "DEBUG");
        }
    }

    /** Quarkus would report a taken port in its own terms, and at length. */
    private static void requireFree(HostAndPort http) {
        try {
            new ServerSocket(http.getPort(), 1, InetAddress.getByName(http.getHost())).close();
        } catch (IOException e) {
            throw new Failure("cannot listen on " + http + " (--http-port or --address): " + e.getMessage(), e);
        }
    }
}
