package dev.trimtab.runtime;

import dev.trimtab.platform.cluster.EventLoops;
import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.jboss.logmanager.handlers.ConsoleHandler;

/** What the sidecar and the short commands use in place of Quarkus: a log and one event loop. It writes no file. */
public final class Standalone {
    /** Held here because a logger that nobody holds forgets its level. */
    private static final List<Logger> CONFIGURED = new CopyOnWriteArrayList<>();

    private Standalone() {}

    public static Vertx start(boolean verbose) {
        level("", Level.WARNING);
        level("dev.trimtab", verbose ? Level.FINE : Level.INFO);
        InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {
            new ConsoleHandler(
                    ConsoleHandler.Target.SYSTEM_ERR,
                    new PatternFormatter("%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5p %m%e%n"))
        });
        // The system's resolver finds what kubectl finds, and pooled buffers would take a quarter of a sidecar's
        // memory.
        System.setProperty("vertx.disableDnsResolver", "true");
        System.setProperty("io.netty.allocator.numHeapArenas", "0");
        System.setProperty("io.netty.allocator.numDirectArenas", "0");
        return EventLoops.of(1);
    }

    private static void level(String name, Level level) {
        Logger logger = Logger.getLogger(name);
        logger.setLevel(level);
        CONFIGURED.add(logger);
    }
}
