package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.ResourceClaim;
import dev.trimtab.core.model.Volume;
import dev.trimtab.core.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a drain does with each pod. The first rule that matches decides. */
public record DrainRules(ClusterView view, Config config, Predicate<Pod> maySurge) {
    private static final String PREFIX = "cluster-autoscaler.kubernetes.io/";
    private static final Duration LONG_TERMINATING = Duration.ofSeconds(30);

    /**
     * Which pods keep their node.
     *
     * @param tolerance the share of a workload's pods that drains may have out of service at once
     * @param host this process's host name, which is its pod's name, or its node's on the host network
     */
    public record Config(
            boolean skipSystemPods,
            Duration systemPodTimeout,
            boolean skipLocalStorage,
            boolean skipCustomControllers,
            int minReplicas,
            int expendableBelow,
            double tolerance,
            String host) {}

    /** Whether the pod has ended, or should have so long ago that its kubelet must be gone. */
    public static boolean over(Pod pod, Instant now) {
        Instant deletion = pod.deletion();
        return pod.finished()
                || (deletion != null
                        && deletion.plus(pod.spec().terminationGrace())
                                .plus(LONG_TERMINATING)
                                .isBefore(now));
    }

    public static boolean daemon(Pod pod) {
        return pod.ownedByDaemonSet() || "true".equals(pod.annotations().get(PREFIX + "daemonset-pod"));
    }

    public boolean expendable(Pod pod) {
        return pod.spec().priority() < config.expendableBelow();
    }

    /** Whether evicting the pod would leave something to be scheduled elsewhere. */
    public boolean needsPlace(Pod pod) {
        return !pod.finished()
                && !pod.terminating()
                && !pod.surging()
                && !pod.mirror()
                && !daemon(pod)
                && !expendable(pod);
    }

    /** Whether the pod is terminating, and its controller will create the next one only when it has gone. */
    public boolean awaitsReplacement(Pod pod) {
        Ref owner = pod.owner();
        if (owner == null || !pod.terminating() || pod.finished() || daemon(pod) || expendable(pod)) {
            return false;
        }
        long live = view.podsControlledBy(owner.id()).stream()
                .filter(other -> !other.terminating() && !other.finished())
                .count();
        return view.workload(owner.id())
                .filter(controller -> live < controller.replicas())
                .isPresent();
    }

    public Disruption eviction(Pod pod) {
        return new Disruption(pod, Disruption.Kind.DRAIN, config.tolerance(), !expendable(pod) && maySurge.test(pod));
    }

    public boolean runsOn(Node node) {
        return node.name().equals(config.host());
    }

    public PodsToDrain sort(List<Pod> pods, DisruptionGate gate, Instant now) {
        List<Pod> moving = new ArrayList<>();
        List<Pod> leaving = new ArrayList<>();
        List<Pod> daemons = new ArrayList<>();
        List<Pod> expendable = new ArrayList<>();
        List<Blocker> blockers = new ArrayList<>();
        for (Pod pod : pods) {
            if (over(pod, now)) {
                continue;
            }
            if (pod.key().name().equals(config.host())) {
                blockers.add(new Blocker(
                        pod, Blocker.Rule.RUNS_THE_LEADER, "is the Trimtab process that would drain it", null));
            } else if (pod.surging()) {
                leaving.add(pod);
            } else if (expendable(pod) && !daemon(pod) && !pod.mirror()) {
                gate.veto(eviction(pod)).ifPresent(objection -> blockers.add(Blocker.of(pod, objection)));
                expendable.add(pod);
            } else if (!pod.mirror()) {
                blocker(pod, gate, now).ifPresent(blockers::add);
                (daemon(pod) ? daemons : pod.terminating() ? leaving : moving).add(pod);
            }
        }
        return new PodsToDrain(
                moving,
                leaving,
                daemons,
                expendable,
                blockers.stream()
                        .min(Comparator.comparing(blocker -> blocker.pod().key()))
                        .orElse(null));
    }

    private Optional<Blocker> blocker(Pod pod, DisruptionGate gate, Instant now) {
        String safeToEvict = pod.annotations().getOrDefault(PREFIX + "safe-to-evict", "");
        Disruption eviction = eviction(pod);
        return controllerFault(pod)
                .or(() -> gate.veto(eviction).map(objection -> Blocker.of(pod, objection)))
                .or(() -> daemon(pod) || safeToEvict.equals("true")
                        ? Optional.empty()
                        : notReplicated(pod)
                                .or(() -> youngSystemPod(pod, gate, now))
                                .or(() -> localStorage(pod))
                                .or(() -> localDevice(pod)))
                .or(() -> gate.budget(eviction).filter(_ -> !daemon(pod)).map(objection -> Blocker.of(pod, objection)));
    }

    private Optional<Blocker> controllerFault(Pod pod) {
        Ref owner = pod.owner();
        if (owner == null || !config.skipCustomControllers() || !builtIn(owner)) {
            return Optional.empty();
        }
        Workload controller = view.workload(owner.id()).orElse(null);
        if (controller == null) {
            return blocks(
                    true, pod, Blocker.Rule.CONTROLLER_NOT_FOUND, "belongs to " + owner + ", which no longer exists");
        }
        boolean counted = owner.kind().equals("ReplicaSet") || owner.kind().equals("ReplicationController");
        return blocks(
                counted && controller.replicas() < config.minReplicas(),
                pod,
                Blocker.Rule.MIN_REPLICAS_REACHED,
                "has fewer replicas than --min-replica-count");
    }

    private Optional<Blocker> notReplicated(Pod pod) {
        Ref owner = pod.owner();
        if (owner == null) {
            return blocks(true, pod, Blocker.Rule.NOT_REPLICATED, "has no controller that would replace it");
        }
        return blocks(
                config.skipCustomControllers() && !builtIn(owner),
                pod,
                Blocker.Rule.NOT_REPLICATED,
                "has a controller that is not known to replace its pods");
    }

    private boolean systemPod(Pod pod, DisruptionGate gate) {
        return config.skipSystemPods() && pod.key().namespace().equals("kube-system") && !gate.hasBudget(pod);
    }

    private Optional<Blocker> youngSystemPod(Pod pod, DisruptionGate gate, Instant now) {
        if (!systemPod(pod, gate)) {
            return Optional.empty();
        }
        return Optional.of(pod.created().plus(config.systemPodTimeout()))
                .filter(now::isBefore)
                .map(until -> new Blocker(
                        pod,
                        Blocker.Rule.UNMOVABLE_KUBE_SYSTEM_POD,
                        "is in kube-system and has no PodDisruptionBudget",
                        until));
    }

    private Optional<Blocker> localStorage(Pod pod) {
        if (!config.skipLocalStorage() || pod.spec().volumes().isEmpty()) {
            return Optional.empty();
        }
        List<String> safe = Arrays.stream(pod.annotations()
                        .getOrDefault(PREFIX + "safe-to-evict-local-volumes", "")
                        .split(",", -1))
                .map(String::strip)
                .toList();
        for (Volume volume : pod.spec().volumes()) {
            if (volume instanceof Volume.Local(String name) && !safe.contains(name)) {
                return blocks(
                        true, pod, Blocker.Rule.LOCAL_STORAGE_REQUESTED, "keeps data on the node, in volume " + name);
            }
        }
        return Optional.empty();
    }

    /** A device holds state that no other node has, such as a model that took minutes to load. */
    private Optional<Blocker> localDevice(Pod pod) {
        Devices devices = view.devices();
        return pod.spec().resourceClaims().stream()
                .filter(_ -> !pod.terminating())
                .flatMap(entry ->
                        devices
                                .claimOf(pod.key().namespace(), pod.uid(), entry)
                                .map(ResourceClaim::allocation)
                                .stream())
                .flatMap(allocation -> allocation.devices().stream())
                .filter(id -> devices.of(pod.nodeName()).stream()
                        .anyMatch(device -> device.id().equals(id)))
                .findFirst()
                .map(id -> new Blocker(
                        pod,
                        Blocker.Rule.USES_DEVICE,
                        "uses the node's device " + id.name() + " of " + id.driver(),
                        null));
    }

    /** Operators reuse these kinds' names in API groups of their own. */
    private static boolean builtIn(Ref owner) {
        return switch (owner.kind()) {
            case "ReplicaSet", "StatefulSet", "DaemonSet" -> owner.apiVersion().startsWith("apps/");
            case "Job" -> owner.apiVersion().startsWith("batch/");
            case "ReplicationController" -> owner.apiVersion().equals("v1");
            default -> false;
        };
    }

    private static Optional<Blocker> blocks(boolean does, Pod pod, Blocker.Rule rule, String why) {
        return does ? Optional.of(new Blocker(pod, rule, why, null)) : Optional.empty();
    }
}
