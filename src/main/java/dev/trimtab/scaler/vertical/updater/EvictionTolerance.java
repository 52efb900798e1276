package dev.trimtab.scaler.vertical.updater;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The pace at which a controller's Ready pods are updated. It is spent once an interval, however often we decide. */
final class EvictionTolerance {
    private record Spent(String pod, Ref.Id controller, Instant time) {}

    private final UpdaterConfig config;
    private final Targets targets;
    private final List<Spent> spent = new ArrayList<>(0);
    private final Map<Ref.Id, Integer> liveByController = new HashMap<>(2);

    EvictionTolerance(UpdaterConfig config, Targets targets) {
        this.config = config;
        this.targets = targets;
    }

    /** Starts a pass with the pods that are scheduled and not on their way out. */
    void count(List<Pod> live, Instant now) {
        spent.removeIf(entry -> !entry.time().plus(config.interval()).isAfter(now));
        liveByController.clear();
        live.forEach(pod -> liveByController.merge(controllerOf(pod).id(), 1, Integer::sum));
    }

    Optional<PodStep.Wait> enoughReplicas(Vpa vpa, Pod pod) {
        int needed = Objects.requireNonNullElse(vpa.update().minReplicas(), config.minReplicas());
        Ref controller = controllerOf(pod);
        int live = liveOf(controller);
        if (live >= needed || downForMemory(pod)) {
            return Optional.empty();
        }
        return spent.stream().anyMatch(entry -> entry.controller().equals(controller.id()))
                ? PodStep.Wait.because(
                        VerticalReason.AWAITING_REPLACEMENT, "the pod that was evicted last has not been replaced yet")
                : PodStep.Wait.because(
                        VerticalReason.TOO_FEW_REPLICAS,
                        "too few replicas for " + controller + ". Found " + live + " live pods, needs " + needed
                                + " (global " + config.minReplicas() + ")");
    }

    Optional<PodStep.Wait> allows(Pod pod) {
        Ref controller = controllerOf(pod);
        int wanted = replicasOf(controller);
        if (wanted == 0) {
            return PodStep.Wait.because(VerticalReason.TOO_FEW_REPLICAS, controller + " has no replicas to spare");
        }
        if (!pod.ready()) {
            return Optional.empty();
        }
        int tolerated = Disruption.tolerated(wanted, config.evictionTolerance());
        List<Spent> recent = spent.stream()
                .filter(entry -> entry.controller().equals(controller.id()))
                .toList();
        if (recent.size() >= tolerated) {
            return PodStep.Wait.until(
                    recent.getFirst().time().plus(config.interval()),
                    VerticalReason.EVICTION_TOLERANCE_SPENT,
                    recent.size() + " of the " + wanted + " pods of " + controller + " may be disrupted in each "
                            + Durations.format(config.interval()));
        }
        return Optional.empty();
    }

    void spend(Pod pod, Instant now) {
        if (pod.ready()) {
            spent.add(new Spent(pod.uid(), controllerOf(pod).id(), now));
        }
    }

    void refund(Pod pod, Instant spentAt) {
        spent.removeIf(entry -> entry.pod().equals(pod.uid()) && entry.time().equals(spentAt));
    }

    private int replicasOf(Ref controller) {
        return controller.kind().equals(WorkloadKind.JOB.kind())
                ? liveOf(controller)
                : targets.replicasOf(controller).orElse(Targets.builtIn(controller) ? 0 : liveOf(controller));
    }

    private int liveOf(Ref controller) {
        return liveByController.getOrDefault(controller.id(), 0);
    }

    /** Such a pod has nothing to lose, even if it is the only one. */
    private static boolean downForMemory(Pod pod) {
        return !pod.ready()
                && pod.status().containers().stream()
                        .map(PodStatus.ContainerStatus::ended)
                        .anyMatch(ended -> ended != null && ended.outOfMemory());
    }

    private static Ref controllerOf(Pod pod) {
        return requireNonNull(pod.owner());
    }

    static boolean pending(Pod pod) {
        return pod.status().phase() == PodStatus.Phase.PENDING;
    }
}
