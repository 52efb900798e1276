package dev.trimtab.scaler.nodes.live;

import dev.trimtab.scaler.nodes.drain.Drain;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.drain.NodeApi;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Steps each drain on a worker of its own, at the times that it names. */
public record DrainRunner(
        Drains drains,
        NodeApi api,
        NodeGroupReader fleet,
        Supplier<Optional<String>> rival,
        NodeReports reports,
        InstantSource clock) {
    private static final Logger LOG = Logger.getLogger(DrainRunner.class);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(17);

    /** Returns when to go on, unless the node's drain is over. */
    Optional<Instant> advance(String node) {
        return drains.of(node).flatMap(this::advance);
    }

    /** Rolls back each drain that has not called the provider, and waits for the answer to each that has. */
    public void stop(Executor workers) {
        List<Drain> unfinished = drains.all();
        unfinished.forEach(drain -> drain.callOff("Trimtab is stopping"));
        CompletableFuture.allOf(unfinished.stream()
                        .map(drain -> CompletableFuture.runAsync(() -> advance(drain), workers))
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    LOG.warnf("A drain is left for the next leader to finish or undo: %s", failure);
                    return null;
                })
                .join();
    }

    private Optional<Instant> advance(Drain drain) {
        while (true) {
            rival.get().ifPresent(drain::callOff);
            Instant now = clock.instant();
            Drain.Progress progress = drain.step(api, fleet::current, now);
            reports.record(progress.decisions());
            if (!now.equals(progress.next())) {
                return Optional.ofNullable(progress.next());
            }
        }
    }
}
