package dev.trimtab.tools.simulation.world;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts pods, resizes them, and restarts the containers that run out of memory. */
final class SimulatedKubelets {
    private static final Duration FIRST_BACKOFF = Duration.ofSeconds(10);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
    private static final Duration BACKOFF_RESET = Duration.ofMinutes(10);

    private final Store store;
    /** The first pods stand for a cluster that has been running, so they need no time to start. */
    boolean instant = true;

    int oomKills;

    SimulatedKubelets(Store store) {
        this.store = store;
    }

    void start(Replica replica, String node) {
        replica.pod = replica.pod
                .onNode(node)
                .withStatus(new PodStatus(PodStatus.Phase.RUNNING, store.now, null, null, null, null, "", List.of()));
        restart(replica, instant ? Duration.ZERO : replica.app.startup, List.of());
    }

    void tick(App app) {
        for (Replica replica : app.pods) {
            Instant readyAt = replica.readyAt;
            if (readyAt != null && !readyAt.isAfter(store.now)) {
                replica.readyAt = null;
                PodStatus status = replica.pod.status();
                report(replica, new Condition("True", "", "", readyAt), status.resizePending(), status.containers());
            }
            if (replica.pod.status().resizePending() != null) {
                resize(replica, replica.pod.spec());
            }
        }
    }

    void outOfMemory(Replica replica, String container) {
        oomKills++;
        replica.crashesInARow = replica.started.plus(BACKOFF_RESET).isAfter(store.now) ? replica.crashesInARow + 1 : 1;
        Duration backoff = Collections.min(
                List.of(FIRST_BACKOFF.multipliedBy(1L << Math.min(replica.crashesInARow - 1, 5)), LONGEST_BACKOFF));
        PodStatus.Termination killed = new PodStatus.Termination("OOMKilled", replica.started, store.now);
        restart(replica, backoff.plus(replica.app.startup), statuses(replica, container, killed));
        replica.started = store.now.plus(backoff);
    }

    /** The new size takes effect once the node has room for it. */
    void resize(Replica replica, PodSpec spec) {
        Resources room = store.view.node(replica.pod.nodeName()).orElseThrow().allocatable();
        long cpu = spec.requests().cpuMillis();
        long memory = spec.requests().memoryBytes();
        boolean feasible = cpu <= room.cpuMillis() && memory <= room.memoryBytes();
        for (Pod neighbour : store.view.podsOn(replica.pod.nodeName())) {
            if (!neighbour.key().equals(replica.pod.key())) {
                cpu += store.of(neighbour).cpuMillis;
                memory += store.of(neighbour).memoryBytes;
            }
        }
        PodStatus status = replica.pod.status();
        PodSpec before = replica.running;
        replica.pod = replica.pod.withSpec(spec);
        if (cpu > room.cpuMillis() || memory > room.memoryBytes()) {
            Condition pending = Objects.requireNonNullElse(
                    status.resizePending(), new Condition("True", feasible ? "Deferred" : "Infeasible", "", store.now));
            report(replica, status.ready(), pending, statuses(replica, "", null));
            return;
        }
        replica.runWith(spec);
        report(replica, status.ready(), null, statuses(replica, "", null));
        if (before.running().stream()
                .anyMatch(old -> restarts(old, spec.container(old.name()).orElse(old)))) {
            restart(replica, replica.app.startup, replica.pod.status().containers());
        }
    }

    private static boolean restarts(Container before, Container after) {
        return before.restartOnResize().stream()
                .anyMatch(resource -> !before.requests()
                        .orZero(resource)
                        .equals(after.requests().orZero(resource)));
    }

    private void restart(Replica replica, Duration wait, List<PodStatus.ContainerStatus> containers) {
        replica.started = store.now;
        replica.readyAt = wait.isZero() ? null : store.now.plus(wait);
        report(
                replica,
                new Condition(wait.isZero() ? "True" : "False", "", "", store.now),
                replica.pod.status().resizePending(),
                containers);
    }

    private static List<PodStatus.ContainerStatus> statuses(
            Replica replica, String killed, PodStatus.@Nullable Termination how) {
        return replica.running.running().stream()
                .map(container -> {
                    Optional<PodStatus.ContainerStatus> old =
                            replica.pod.status().container(container.name());
                    boolean ended = container.name().equals(killed);
                    return new PodStatus.ContainerStatus(
                            container.name(),
                            container.requests(),
                            container.limits(),
                            Resources.NONE,
                            old.map(PodStatus.ContainerStatus::restarts).orElse(0) + (ended ? 1 : 0),
                            ended
                                    ? how
                                    : old.map(PodStatus.ContainerStatus::ended).orElse(null));
                })
                .toList();
    }

    private void report(
            Replica replica,
            @Nullable Condition ready,
            @Nullable Condition resizePending,
            List<PodStatus.ContainerStatus> containers) {
        store.update(
                replica,
                replica.pod.withStatus(new PodStatus(
                        PodStatus.Phase.RUNNING,
                        replica.pod.status().startTime(),
                        ready,
                        null,
                        resizePending,
                        null,
                        "",
                        containers)));
    }
}
