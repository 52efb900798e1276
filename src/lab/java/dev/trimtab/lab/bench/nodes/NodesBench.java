package dev.trimtab.lab.bench.nodes;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.NodeScaler;
import dev.trimtab.scaler.nodes.NodesConfig;
import dev.trimtab.scaler.nodes.NodesPlan;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.scaledown.KeepReason;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpReason;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Times whole passes of the node scaler. Each is a new scaler's first, so that it has nothing remembered to help it. */
public record NodesBench(NodesConfig config, int nodes, int runs) {
    private static final int WARM_UP_RUNS = 5;

    /** A node's pods take most of 8 cores, and about a third of 20. */
    private static final int FULL_CORES = 8;

    private static final int IDLE_CORES = 20;
    private static final int GROUPS = 6;
    private static final int GROUPS_WITH_PRICES = 50;

    /** The times of the runs after warm-up, and what the pass decided. CPU time is a median, without garbage collection. */
    public record Timing(double medianMillis, double bestMillis, double cpuMillis, String outcome) {}

    public int pods() {
        return nodes * LargeCluster.PODS_PER_NODE;
    }

    public Timing scaleUp(Constraint constraint, int pending) {
        return time(new LargeCluster(constraint, nodes, GROUPS, FULL_CORES, pending), plan -> {
            int ordered = plan.changes().stream()
                    .mapToInt(change -> change instanceof ScaleUpOrder grow ? grow.nodes() : 0)
                    .sum();
            long unserved = plan.decisions().stream()
                    .filter(decision -> decision.reason() == ScaleUpReason.NOT_TRIGGER_SCALE_UP)
                    .count();
            return ordered + " nodes ordered, " + unserved + " pods unserved";
        });
    }

    public Timing scaleDown(Constraint constraint) {
        return time(new LargeCluster(constraint, nodes, GROUPS, IDLE_CORES, 0), plan -> {
            long stuck = plan.decisions().stream()
                    .filter(decision -> decision.reason() == KeepReason.NO_PLACE_TO_MOVE_PODS)
                    .count();
            return plan.status().unneeded().size() + " nodes unneeded, " + stuck + " with no place for a pod";
        });
    }

    /** The nodes are too full for scale-down, so most moves need new ones. The configuration must have {@code --consolidate}. */
    public Timing consolidation(Constraint constraint) {
        LargeCluster cluster =
                new LargeCluster(constraint, nodes, Math.min(GROUPS_WITH_PRICES, nodes / 2), FULL_CORES, 0);
        Instant later = LargeCluster.NOW.plus(Duration.ofDays(1));
        Function<NodeScaler, NodesPlan> pass =
                scaler -> scaler.pass(cluster.fleet(later), Priorities.ABSENT, true, later);
        return time(
                cluster,
                scaler -> {
                    scaler.pass(cluster.fleet(LargeCluster.NOW), Priorities.ABSENT, true, LargeCluster.NOW);
                    scaler.planConsolidation(LargeCluster.NOW);
                    var _ = pass.apply(scaler);
                },
                scaler -> {
                    scaler.planConsolidation(later);
                    return () -> pass.apply(scaler).decisions().stream()
                            .filter(decision -> decision.action() == Action.CONSOLIDATE)
                            .map(decision -> "a move of " + decision.facts().get("evictions") + " pods")
                            .findFirst()
                            .orElse("no move");
                });
    }

    private Timing time(LargeCluster cluster, Function<NodesPlan, String> outcome) {
        return time(cluster, _ -> {}, scaler -> {
            NodesPlan plan = scaler.pass(cluster.fleet(LargeCluster.NOW), Priorities.ABSENT, true, LargeCluster.NOW);
            return () -> outcome.apply(plan);
        });
    }

    private Timing time(
            LargeCluster cluster, Consumer<NodeScaler> before, Function<NodeScaler, Supplier<String>> timed) {
        double[] millis = new double[runs];
        double[] cpuMillis = new double[runs];
        ThreadMXBean thread = ManagementFactory.getThreadMXBean();
        Supplier<String> outcome = () -> "";
        for (int run = -WARM_UP_RUNS; run < runs; run++) {
            Coordination coordination =
                    new Coordination(new Disruptions(cluster.view(), 50), Brakes.RELEASED, new Outcomes(_ -> {}));
            NodeScaler scaler = new NodeScaler(config, cluster.view(), new Storage(), coordination, new Random(1));
            before.accept(scaler);
            long cpuStart = thread.getCurrentThreadCpuTime();
            long start = System.nanoTime();
            outcome = timed.apply(scaler);
            millis[Math.max(0, run)] = (System.nanoTime() - start) / 1e6;
            cpuMillis[Math.max(0, run)] = (thread.getCurrentThreadCpuTime() - cpuStart) / 1e6;
        }
        Arrays.sort(millis);
        Arrays.sort(cpuMillis);
        return new Timing(millis[runs / 2], millis[0], cpuMillis[runs / 2], outcome.get());
    }
}
