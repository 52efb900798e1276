package dev.trimtab.vertical.updater;

import static java.util.Objects.requireNonNull;

import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodStatus;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Workload;
import dev.trimtab.vertical.policy.VerticalReason;
import dev.trimtab.vertical.policy.Vpa;
import dev.trimtab.vertical.target.Targets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** How many of each controller's pods may be disrupted. It is spent once an interval, however often we decide. */
final class Tolerance {
    private record Spent(String pod, Ref.Id controller, Instant time) {}

    private record Group(int live, int running) {}

    private final UpdaterConfig config;
    private final ClusterView view;
    private final Targets targets;
    private final List<Spent> spent = new ArrayList<>(0);
    private final Map<Ref.Id, Group> groups = new HashMap<>(2);

    Tolerance(UpdaterConfig config, ClusterView view, Targets targets) {
        this.config = config;
        this.view = view;
        this.targets = targets;
    }

    /** Starts a pass with the pods that are scheduled and not on their way out. */
    void count(List<Pod> live, Instant now) {
        spent.removeIf(entry -> !entry.time().plus(config.interval()).isAfter(now));
        groups.clear();
        live.forEach(pod -> groups.merge(
                controllerOf(pod).id(),
                new Group(1, pending(pod) ? 0 : 1),
                (one, other) -> new Group(one.live() + other.live(), one.running() + other.running())));
    }

    Optional<Step.Wait> enoughReplicas(Vpa vpa, Pod pod) {
        int needed = Objects.requireNonNullElse(vpa.update().minReplicas(), config.minReplicas());
        Ref controller = controllerOf(pod);
        int live = groupOf(controller).live();
        if (live >= needed) {
            return Optional.empty();
        }
        return spent.stream().anyMatch(entry -> entry.controller().equals(controller.id()))
                ? Step.Wait.because(
                        VerticalReason.AWAITING_REPLACEMENT, "the pod that was evicted last has not been replaced yet")
                : Step.Wait.because(
                        VerticalReason.TOO_FEW_REPLICAS,
                        "too few replicas for " + controller + ". Found " + live + " live pods, needs " + needed
                                + " (global " + config.minReplicas() + ")");
    }

    Optional<Step.Wait> allows(Pod pod) {
        Ref controller = controllerOf(pod);
        Group group = groupOf(controller);
        int wanted = replicasOf(controller, group);
        if (wanted == 0) {
            return Step.Wait.because(VerticalReason.TOO_FEW_REPLICAS, controller + " has no replicas to spare");
        }
        if (pending(pod)) {
            return Optional.empty();
        }
        int tolerated = Math.max(1, (int) (wanted * config.evictionTolerance()));
        List<Spent> recent = spent.stream()
                .filter(entry -> entry.controller().equals(controller.id()))
                .toList();
        if (recent.size() >= tolerated) {
            return Step.Wait.until(
                    recent.getFirst().time().plus(config.interval()),
                    VerticalReason.EVICTION_TOLERANCE_SPENT,
                    recent.size() + " of the " + wanted + " pods of " + controller + " may be disrupted in each "
                            + Durations.format(config.interval()));
        }
        return group.running() > wanted - tolerated
                ? Optional.empty()
                : Step.Wait.because(
                        VerticalReason.EVICTION_TOLERANCE_SPENT,
                        "only " + group.running() + " of the " + wanted + " pods of " + controller + " are running");
    }

    void spend(Pod pod, Instant now) {
        if (!pending(pod)) {
            Ref controller = controllerOf(pod);
            spent.add(new Spent(pod.uid(), controller.id(), now));
            groups.put(
                    controller.id(),
                    new Group(groupOf(controller).live(), groupOf(controller).running() - 1));
        }
    }

    void refund(Pod pod, Instant spentAt) {
        spent.removeIf(entry -> entry.pod().equals(pod.uid()) && entry.time().equals(spentAt));
    }

    private int replicasOf(Ref controller, Group group) {
        return switch (controller.kind()) {
            case "Job" -> group.live();
            case "DaemonSet" ->
                view.workload(controller.id()).map(Workload::readyReplicas).orElse(0);
            default -> targets.replicasOf(controller).orElse(Targets.builtIn(controller) ? 0 : group.live());
        };
    }

    private Group groupOf(Ref controller) {
        return groups.getOrDefault(controller.id(), new Group(0, 0));
    }

    private static Ref controllerOf(Pod pod) {
        return requireNonNull(pod.owner());
    }

    static boolean pending(Pod pod) {
        return pod.status().phase() == PodStatus.Phase.PENDING;
    }
}
