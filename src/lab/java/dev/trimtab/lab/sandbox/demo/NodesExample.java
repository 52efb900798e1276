package dev.trimtab.lab.sandbox.demo;

import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** The pool {@code workers} grows from 3 to 5 for pods that the scheduler cannot place, and returns to 3. A {@link NodeSwap} follows. */
final class NodesExample implements Example {
    private static final Kind POOL = new Kind("cluster.x-k8s.io/v1beta2", "MachineDeployment", "machinedeployments");
    private static final Duration BOOT_TIME = Duration.ofSeconds(3);
    private static final Duration UNNEEDED_TIME = Duration.ofSeconds(15);

    private final ExampleContext stage;
    private final BooleanSupplier mayGrow;
    private List<Integer> sizes = List.of();

    NodesExample(ExampleContext stage, BooleanSupplier mayGrow) {
        this.stage = stage;
        this.mayGrow = mayGrow;
    }

    @Override
    public List<String> flags() {
        return List.of(
                "--cloud-provider=clusterapi",
                "--consolidate",
                "--scan-interval=2s",
                "--scale-down-delay-after-add=10s",
                "--scale-down-unneeded-time=" + Durations.format(UNNEEDED_TIME));
    }

    @Override
    public void prepare() {
        ClusterApiCloud.start(stage.sandbox(), BOOT_TIME);
        sizes = stage.replicaCounts(POOL);
        stage.applyExample();
        stage.await("the first three workers", this::workers, count -> count == 3);
    }

    @Override
    public String play() {
        Informer<SeenPod> pods = stage.watch(Kind.POD, SeenPod::of);
        stage.await("six ready batch pods", () -> SeenPod.serving(pods), ready -> ready == 6);
        stage.await("the resizer's example to end", mayGrow);
        Set<Key> refused = ConcurrentHashMap.newKeySet();
        pods.listen(change -> {
            if (change.latest().unschedulable()) {
                refused.add(change.key());
            }
        });

        stage.say("batch fills the pool of 3 workers, and now goes from 6 replicas to 10");
        scaleBatch(10);
        stage.await("ten ready batch pods", () -> SeenPod.serving(pods), ready -> ready == 10);
        ExampleContext.require(refused.size() == 4, "the scheduler refused " + refused.size() + " pods, not 4");
        ExampleContext.require(workers() == 5, "the pool has " + workers() + " nodes, not 5");

        stage.say("batch goes down to 3 replicas");
        Instant freed = Instant.now();
        scaleBatch(3);
        stage.await("the pool to shrink", () -> sizes.getLast() < 5);
        Duration waited = Duration.between(freed, Instant.now());
        stage.await("three workers", this::workers, count -> count == 3);
        stage.await("three ready batch pods", () -> SeenPod.serving(pods), ready -> ready == 3);

        ExampleContext.require(
                waited.compareTo(UNNEEDED_TIME) >= 0, "a node went after only " + Durations.format(waited));
        // Machines are ordered as pods turn up, and removed one by one, so the pool may pass through 4.
        List<Integer> turns = sizes.stream().filter(size -> size != 4).toList();
        ExampleContext.require(turns.equals(List.of(3, 5, 3)), "the pool's size went " + sizes + ", not [3, 5, 3]");
        return "the pool went " + turns + ": up for " + refused.size() + " unschedulable pods, and down "
                + Durations.format(waited) + " after they left; " + new NodeSwap(stage).play();
    }

    private void scaleBatch(int replicas) {
        stage.kube().patch("Deployment", stage.namespace() + "/batch", "{spec: {replicas: " + replicas + "}}");
    }

    private int workers() {
        return stage.kube()
                .list("Node", "", "node.cluster.x-k8s.io/pool=workers")
                .size();
    }
}
