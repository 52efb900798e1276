package dev.trimtab.core.coordination;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.Disruption.Objection;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDisruptionBudget;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a pod may be taken out of service. Drains, evictions and resizes that restart all ask here. One is made for
 * one look at the cluster, and is told which pods are on their way out before the view shows it.
 */
public final class DisruptionGate {
    private record Labelled(String namespace, Map<String, String> labels) {}

    private final ClusterView view;
    private final Instant now;

    private record Leaving(Key pod, @Nullable Ref owner) {}

    private final Map<String, Leaving> leaving = new HashMap<>();
    private final Map<Key, Integer> spent = new HashMap<>();
    private final Map<Labelled, List<PodDisruptionBudget>> covering = new HashMap<>();

    public DisruptionGate(ClusterView view, Instant now) {
        this.view = view;
        this.now = now;
    }

    /** From now on the pod counts as out of service. */
    public void assumeLeaving(Pod pod) {
        assumeLeaving(pod.ref(), pod.owner());
    }

    void assumeLeaving(Ref pod, @Nullable Ref owner) {
        view.pods()
                .get(pod.key())
                .filter(current -> current.uid().equals(pod.uid()) && current.serves())
                .ifPresent(current -> budgetsOf(current).forEach(budget -> spent.merge(budget.key(), 1, Integer::sum)));
        leaving.put(pod.uid(), new Leaving(pod.key(), owner));
    }

    public Optional<Objection> objection(Disruption disruption) {
        return veto(disruption).or(() -> budget(disruption)).or(() -> tooFewReady(disruption));
    }

    /** What holds however many other pods serve: an opt-out, a pause of its workload, or a Job's claim. */
    public Optional<Objection> veto(Disruption disruption) {
        Pod pod = disruption.pod();
        Ref owner = pod.owner();
        if (!pod.live()) {
            return Optional.empty();
        }
        if (disruption.kind() != Disruption.Kind.DRAIN
                && owner != null
                && owner.kind().equals(WorkloadKind.JOB.kind())) {
            return Objection.because(
                    CommonReason.JOB_RUNNING, "is left to finish, since " + owner + " would lose its work");
        }
        return OptOuts.of(disruption, now)
                .or(() -> WorkloadPause.of(view, pod, now)
                        .map(pause -> new Objection(
                                CommonReason.PAUSED,
                                "belongs to " + pause.workload() + ", which is paused",
                                pause.until())));
    }

    /** The Eviction API's own rules. */
    public Optional<Objection> budget(Disruption disruption) {
        Pod pod = disruption.pod();
        boolean restart = disruption.kind() == Disruption.Kind.RESTART;
        List<PodDisruptionBudget> budgets = budgetsOf(pod);
        if (budgets.isEmpty()
                || !pod.live()
                || pod.status().phase() == PodStatus.Phase.PENDING
                || leaving.containsKey(pod.uid())
                || (restart && !pod.ready())) {
            return Optional.empty();
        }
        if (budgets.size() > 1) {
            return Objection.because(
                    CommonReason.POD_DISRUPTION_BUDGET,
                    "is under more than one PodDisruptionBudget ("
                            + budgets.stream()
                                    .map(budget -> budget.key().name())
                                    .sorted()
                                    .collect(Collectors.joining(", "))
                            + "), and Kubernetes evicts no such pod");
        }
        PodDisruptionBudget budget = budgets.getFirst();
        if (!pod.ready() && budget.evictsUnready()) {
            return Optional.empty();
        }
        // Nobody books a restart against the budget, so its status may still count a pod that has stopped serving.
        boolean allows = disruption.surge()
                ? view.podsMatching(pod.key().namespace(), budget.selector()).stream()
                                .filter(Pod::serves)
                                .count()
                        >= budget.desiredHealthy()
                : budget.disruptionsAllowed() > spent.getOrDefault(budget.key(), 0)
                        && (!restart
                                || serving(view.podsMatching(pod.key().namespace(), budget.selector()))
                                        > budget.desiredHealthy());
        return allows
                ? Optional.empty()
                : Objection.because(
                        CommonReason.POD_DISRUPTION_BUDGET,
                        "has no disruption left in PodDisruptionBudget " + budget.key());
    }

    /** With or without a budget, a workload keeps its share of Ready pods. */
    public Optional<Objection> tooFewReady(Disruption disruption) {
        Pod pod = disruption.pod();
        Ref workload = view.workloadOf(pod).orElse(null);
        if (workload == null
                || !pod.serves()
                || requireNonNull(pod.owner()).kind().equals(WorkloadKind.JOB.kind())) {
            return Optional.empty();
        }
        if (disruption.surge()) {
            return SurgeRules.deploymentOf(view, pod).flatMap(deployment -> tooManySurging(pod, deployment));
        }
        List<Pod> pods = view.podsOf(workload.id());
        int wanted = view.workload(workload.id()).map(Workload::replicas).orElseGet(() -> counted(workload, pods));
        int needed = wanted - Disruption.tolerated(wanted, disruption.tolerance());
        long ready = serving(pods) + (staysInService(pod) ? 0 : 1);
        return ready > needed
                ? Optional.empty()
                : Objection.because(
                        CommonReason.TOO_FEW_READY,
                        "cannot be spared while " + ready + " of the " + wanted + " pods of " + workload
                                + " are Ready, and " + needed + " must be");
    }

    public boolean hasBudget(Pod pod) {
        return !budgetsOf(pod).isEmpty();
    }

    /** Under a quota, which may have room for only one more pod, a namespace's surges take turns. */
    private Optional<Objection> tooManySurging(Pod pod, Workload deployment) {
        String namespace = pod.key().namespace();
        boolean quota = !view.quotasIn(namespace).isEmpty();
        long others = Stream.concat(
                        (quota ? view.surgingIn(namespace) : SurgeRules.surging(view, deployment))
                                .stream().filter(other -> quota || other.live()).map(Pod::key),
                        leaving.values().stream()
                                .filter(gone -> quota
                                        ? gone.pod().namespace().equals(namespace)
                                        : Objects.equals(gone.owner(), pod.owner()))
                                .map(Leaving::pod))
                .filter(other -> !other.equals(pod.key()))
                .distinct()
                .count();
        int rolling = Math.max(0, deployment.currentReplicas() - deployment.replicas());
        return others + rolling < (quota ? 1 : deployment.rollout().maxSurge())
                ? Optional.empty()
                : Objection.because(
                        CommonReason.TOO_FEW_READY,
                        "waits for its turn, since "
                                + (quota
                                        ? "its namespace has a quota"
                                        : deployment.ref() + " has as many extra pods as its maxSurge allows"));
    }

    private boolean staysInService(Pod pod) {
        return pod.serves() && !leaving.containsKey(pod.uid()) && !pod.surging() && !restartDue(pod);
    }

    private long serving(List<Pod> pods) {
        return pods.stream().filter(this::staysInService).count();
    }

    /** A custom controller does not say how many pods it wants. It wanted those that we took, too. */
    private int counted(Ref controller, List<Pod> pods) {
        return (int) Stream.concat(
                        pods.stream().filter(Pod::live).map(Pod::key),
                        leaving.values().stream()
                                .filter(gone -> controller.equals(gone.owner()))
                                .map(Leaving::pod))
                .distinct()
                .count();
    }

    /** A resize that the kubelet has yet to carry out can restart the container at any moment. */
    private static boolean restartDue(Pod pod) {
        Condition pending = pod.status().resizePending();
        return (pending == null || !pending.reason().equals("Infeasible"))
                && pod.spec().running().stream()
                        .anyMatch(container -> container.restartOnResize().stream()
                                .anyMatch(resource -> pod.status()
                                        .container(container.name())
                                        .map(PodStatus.ContainerStatus::requests)
                                        .filter(running -> running.orZero(resource)
                                                        .compareTo(container
                                                                .requests()
                                                                .orZero(resource))
                                                != 0)
                                        .isPresent()));
    }

    private List<PodDisruptionBudget> budgetsOf(Pod pod) {
        return view.budgets().size() == 0
                ? List.of()
                : covering.computeIfAbsent(
                        new Labelled(pod.key().namespace(), pod.labels()),
                        key -> view.budgetsIn(key.namespace()).stream()
                                .filter(budget -> budget.covers(pod))
                                .toList());
    }
}
