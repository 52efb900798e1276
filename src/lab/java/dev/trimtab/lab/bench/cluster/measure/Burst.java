package dev.trimtab.lab.bench.cluster.measure;

import dev.trimtab.lab.bench.cluster.load.Parallel;
import java.time.Duration;
import java.time.Instant;

/** Eight pending pods for each node, as fast as the API server takes them, and then a while in which they wait. */
final class Burst {
    private static final int WORKLOADS = 8;

    /** Longer than a scan interval, so that one pass at least sees them all. */
    private static final Duration WAIT = Duration.ofSeconds(15);

    private Burst() {}

    static void measure(Contender trial) {
        WebhookProbe probe = new WebhookProbe(trial);
        trial.processes().forgetPeak();
        Instant start = Instant.now();
        probe.during(() -> {
            Parallel.each(
                    WORKLOADS * trial.population().size(),
                    pod -> trial.population().addPending("burst-" + pod % WORKLOADS, "1100m"));
            Contender.pause(WAIT);
            trial.await("an order for nodes", () -> Reaction.order(trial, start).isPresent());
        });
        trial.put(Figure.BURST_WEBHOOK, probe.percentile99());
        trial.put(Figure.BURST_MEMORY, trial.processes().peakMemory());
        trial.put(Figure.BURST_ORDERS, (double) Reaction.orders(trial, start).count());
        trial.put(Figure.BURST_NODES, trial.population().nodesOrdered());
    }
}
