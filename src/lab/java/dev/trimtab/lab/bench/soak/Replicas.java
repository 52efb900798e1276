package dev.trimtab.lab.bench.soak;

import com.google.common.collect.Streams;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Two controllers, each started again whenever it ends, as a Deployment's would be. */
final class Replicas {
    private static final int COUNT = 2;

    /** Minutes become seconds, so that half an hour holds many drains. The Lease keeps its usual timing. */
    private static final List<String> FLAGS = List.of(
            "--scalers=horizontal,vertical,nodes",
            "--consolidate",
            "--expander=price",
            "--metrics-interval=3s",
            "--horizontal-pod-autoscaler-sync-period=3s",
            "--horizontal-pod-autoscaler-cpu-initialization-period=1s",
            "--horizontal-pod-autoscaler-initial-readiness-delay=1s",
            "--recommender-interval=3s",
            "--updater-interval=3s",
            "--min-history-to-shrink=0",
            "--scan-interval=2s",
            "--scale-down-utilization-threshold=0.7",
            "--scale-down-unneeded-time=4s",
            "--scale-down-delay-after-add=5s",
            "--scale-down-delay-after-delete=0s",
            "--scale-down-delay-after-failure=5s",
            "--unremovable-node-recheck-timeout=4s",
            "--node-delete-delay-after-taint=2s",
            "--max-pod-eviction-time=40s",
            "--initial-node-group-backoff-duration=5s",
            "--max-node-group-backoff-duration=20s",
            "--unconfirmed-change-timeout=30s");

    private final Sandbox sandbox;
    private final List<String> flags;
    private final Map<String, String> environment;
    private final List<ControllerProcess> running = new CopyOnWriteArrayList<>();
    private final List<ControllerProcess> all = new CopyOnWriteArrayList<>();
    private final Set<ControllerProcess> signalled = ConcurrentHashMap.newKeySet();
    private final List<String> crashes = new CopyOnWriteArrayList<>();
    private final AtomicInteger leasesLost = new AtomicInteger();

    Replicas(Sandbox sandbox, Path kubeconfig, SoakCloud cloud, List<String> moreFlags) {
        this.sandbox = sandbox;
        this.flags = Streams.concat(
                        FLAGS.stream(),
                        cloud.flags().stream(),
                        moreFlags.stream(),
                        Stream.of("--kubeconfig=" + kubeconfig))
                .toList();
        this.environment = cloud.api().environment();
        replenish();
        running.forEach(ControllerProcess::awaitReady);
    }

    /** One thread calls it. */
    void replenish() {
        running.stream().filter(replica -> !replica.process().alive()).forEach(this::bury);
        while (running.size() < COUNT) {
            ControllerProcess replica = new ControllerProcess(sandbox, flags, environment);
            running.add(replica);
            all.add(replica);
        }
    }

    /** Waits for one. A replica that has led never stands by again. */
    ControllerProcess leader() {
        return find("a leader", log -> log.contains(" Leading\n") && !log.contains("lost Lease"));
    }

    ControllerProcess standby() {
        return find("a standby", log -> log.contains("standing for Lease") && !log.contains(" Leading\n"));
    }

    void kill(ControllerProcess replica) {
        signalled.add(replica);
        replica.kill();
    }

    void stop(ControllerProcess replica) {
        signalled.add(replica);
        replica.stop();
    }

    List<String> crashes() {
        return List.copyOf(crashes);
    }

    int leasesLost() {
        return leasesLost.get();
    }

    int consolidations() {
        return (int) all.stream()
                .flatMap(replica -> replica.log().lines())
                .filter(line -> line.contains("Consolidating: "))
                .count();
    }

    int started() {
        return all.size();
    }

    void copyLogs(Path directory) {
        for (int i = 0; i < all.size(); i++) {
            copyLog(all.get(i), directory.resolve("replica-" + (i + 1) + ".log"));
        }
    }

    static void copyLog(ControllerProcess replica, Path file) {
        try {
            Files.writeString(file, replica.log());
        } catch (IOException e) {
            throw new Failure("--logs: cannot write " + file + ": " + e.getMessage(), e);
        }
    }

    /** A replica is meant to exit if it loses the Lease, or if it starts while the API server does not answer. */
    private void bury(ControllerProcess replica) {
        running.remove(replica);
        if (replica.log().contains("lost Lease")) {
            leasesLost.incrementAndGet();
        } else if (!signalled.contains(replica) && !replica.log().contains("cannot reach the API server")) {
            crashes.add(replica.process().tail(1));
        }
    }

    private ControllerProcess find(String what, Predicate<String> log) {
        List<ControllerProcess> found = new ArrayList<>();
        if (!Patience.within(
                Patience.LIMIT,
                () -> found.addAll(running.stream()
                        .filter(replica -> replica.process().alive() && log.test(replica.log()))
                        .toList()))) {
            throw new Failure("waited " + Durations.format(Patience.LIMIT) + " in vain for " + what + ": "
                    + running.getFirst().process().tail(5));
        }
        return found.getLast();
    }
}
