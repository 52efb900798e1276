package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A sandbox with pools on Xelon's stand-in, and the flags that all replicas there share. */
final class Site implements AutoCloseable {
    private static final List<String> FLAGS = List.of(
            "--cloud-provider=xelon",
            "--scan-interval=1s",
            "--scale-down-unneeded-time=1s",
            "--scale-down-delay-after-add=1s",
            "--scale-down-delay-after-failure=5s",
            "--scale-down-delay-type-local",
            "--unremovable-node-recheck-timeout=2s",
            "--node-delete-delay-after-taint=1s",
            "--max-pod-eviction-time=1h",
            "--node-deletion-delay-timeout=1h");

    final TestCluster cluster;
    final XelonCloud cloud;
    final ApiProxy proxy;

    private final VirtualMachines fleet;
    private final List<String> flags;
    private final List<SandboxMachine> booted = new CopyOnWriteArrayList<>();
    private volatile boolean slowBoot;

    Site(SandboxOptions options, String... ownFlags) {
        cluster = TestCluster.start(options.withoutHpaController());
        fleet = new VirtualMachines(
                "xelon",
                Duration.ofSeconds(1),
                this::register,
                cluster.sandbox().machines()::remove);
        cluster.sandbox().onClose(fleet::close);
        cloud = new XelonCloud(cluster.sandbox().vertx(), fleet);
        proxy = new ApiProxy(cluster.sandbox());
        flags = new ArrayList<>(FLAGS);
        flags.addAll(List.of(ownFlags));
    }

    /** Its nodes have 4 cores, and it may have 1 to 5 of them. */
    void addPool(String pool, int size) {
        fleet.addPool(pool, size, "4", "16Gi");
        flags.add("--nodes=1:5:" + pool);
    }

    ControllerProcess launch() {
        return cluster.launchController(cloud.environment(), flags.toArray(String[]::new));
    }

    ControllerProcess launchBehindProxy() {
        return cluster.launchController(
                cloud.environment(),
                Stream.concat(flags.stream(), Stream.of("--kubeconfig=" + proxy.kubeconfig()))
                        .toArray(String[]::new));
    }

    JsonNode lease() {
        return cluster.get("Lease", "kube-system/trimtab");
    }

    void awaitLeader(ControllerProcess replica) {
        cluster.await(
                "the replica holds the Lease",
                () -> assertThat(LeaderAddress.read(lease())
                                .map(leader -> leader.http().getPort()))
                        .contains(replica.httpPort()));
    }

    /** Machines that are ordered from now on become Nodes only with {@link #finishBooting}. */
    void bootSlowly() {
        slowBoot = true;
    }

    void finishBooting() {
        slowBoot = false;
        booted.forEach(this::register);
    }

    List<Node> nodes(String pool) {
        return cluster.list("Node", "", "pool=" + pool).stream()
                .map(Nodes::read)
                .toList();
    }

    /** Its pods run in the pool of its name, evenly where they can. */
    void deploy(String pool, int replicas, String cpu) {
        cluster.apply(TestCluster.deployment(pool, replicas, "{requests: {cpu: " + cpu + "}}") + """
                      nodeSelector: {pool: %1$s}
                      topologySpreadConstraints:
                      - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: %1$s}}}
                """.formatted(pool));
    }

    @Override
    public void close() {
        cluster.close();
    }

    private void register(SandboxMachine machine) {
        if (slowBoot) {
            booted.add(machine);
        } else {
            cluster.sandbox().machines().add(machine);
        }
    }
}
