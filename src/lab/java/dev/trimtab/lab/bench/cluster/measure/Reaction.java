package dev.trimtab.lab.bench.cluster.measure;

import dev.trimtab.lab.bench.cluster.load.NodeGroups;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** From the write that marks a pod unschedulable to the arrival of the write that raises a MachineDeployment. */
final class Reaction {
    private static final int PODS = 11;

    private Reaction() {}

    static void measure(Contender trial) {
        RandomGenerator random = new Random(1);
        List<Double> seconds = new ArrayList<>();
        for (int pod = 0; pod < PODS; pod++) {
            // So that pods do not fall in step with a program's loop.
            Contender.pause(Duration.ofMillis(random.nextInt(1_000)));
            // No two fit on one node, so each needs an order of its own.
            Instant marked = trial.population().addPending("large", "3");
            trial.await("an order for a node", () -> order(trial, marked).isPresent());
            seconds.add(Contender.seconds(
                    Duration.between(marked, order(trial, marked).orElseThrow().received())));
        }
        trial.put(Figure.REACTION, Contender.percentile(50, seconds));
        trial.population().removePending();
    }

    static Optional<Request> order(Contender trial, Instant since) {
        return orders(trial, since).findFirst();
    }

    static Stream<Request> orders(Contender trial, Instant since) {
        return trial.requestsSince(since).stream()
                .filter(request -> NodeGroups.resizes(request) && request.succeeded());
    }
}
