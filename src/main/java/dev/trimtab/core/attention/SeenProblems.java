package dev.trimtab.core.attention;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.trimtab.core.coordination.NextPod;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Quota;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The problems that pods, workloads and nodes show, whichever scalers run. */
record SeenProblems(ClusterView view, Instant now) {
    /** Longer than any machine should take. */
    private static final Duration WAIT_FOR_A_NODE = Duration.ofMinutes(15);

    /** The kubelet waits at most five minutes before it starts a container again. */
    private static final Duration RECENT_KILL = Duration.ofMinutes(10);

    private static final Set<String> NODE_ON_ITS_WAY = Set.of("WaitingForNode", "PodTooYoung", "Preempting");
    private static final String DRAIN_TAINT = "ToBeDeletedByClusterAutoscaler";

    /** The answers are the node scaler's about pods. */
    Stream<Problem> all(Map<Key, Decision> answers) {
        List<Problem> ofPods = Stream.concat(
                        unschedulable(answers),
                        view.troubledPods().stream().filter(Pod::live).<Problem>mapMulti((pod, found) -> {
                            resize(pod).ifPresent(found);
                            outOfMemory(pod).ifPresent(found);
                        }))
                .toList();
        Set<Ref.Id> explained = Stream.concat(
                        ofPods.stream().map(Problem::subject),
                        view.unboundPods().stream()
                                .filter(Pod::unschedulable)
                                .map(pod -> Attention.aboveItsPod(pod.ref(), view)))
                .collect(Collectors.toSet());
        return Streams.concat(
                ofPods.stream(),
                Arrays.stream(WorkloadKind.values())
                        .flatMap(kind -> view.workloads(kind).all().stream())
                        .flatMap(workload ->
                                Stream.concat(paused(workload).stream(), shortfall(workload, explained).stream())),
                view.nodes().all().stream().flatMap(node -> drain(node).stream()));
    }

    private Stream<Problem> unschedulable(Map<Key, Decision> answers) {
        return view.unboundPods().stream()
                .filter(pod -> pod.unschedulable() && !pod.finished() && !excused(pod, answers.get(pod.key())))
                .collect(Collectors.groupingBy(pod -> Attention.aboveItsPod(pod.ref(), view)))
                .values()
                .stream()
                .map(pods -> {
                    Pod oldest = Collections.min(
                            pods, Comparator.comparing(Pod::created).thenComparing(Pod::key));
                    Decision answer = answers.get(oldest.key());
                    return about(
                            oldest,
                            ProblemKind.PODS_UNSCHEDULABLE,
                            oldest.created(),
                            "Pod " + oldest.key().name()
                                    + (pods.size() == 1 ? " has" : " and " + (pods.size() - 1) + " more have")
                                    + " no node"
                                    + (answer == null ? oldest.schedulersWord() : ": " + answer.message()));
                });
    }

    private boolean excused(Pod pod, @Nullable Decision answer) {
        return answer != null
                && (answer.reason().code().equals("Expendable")
                        || (NODE_ON_ITS_WAY.contains(answer.reason().code())
                                && pod.created().plus(WAIT_FOR_A_NODE).isAfter(now)));
    }

    private Optional<Problem> resize(Pod pod) {
        return Optional.ofNullable(pod.status().resizePending())
                .or(() -> Optional.ofNullable(pod.status().resizeInProgress()))
                .map(state -> about(
                        pod,
                        ProblemKind.RESIZE_STUCK,
                        state.since(),
                        "The resize of pod " + pod.key().name() + " is "
                                + (state.reason().isEmpty() ? "still in progress" : state.reason())
                                + (state.message().isEmpty() ? "" : ": " + state.message())));
    }

    /** One kill may be chance, and a VPA answers it by itself. A run that ended soon after a restart shows a loop. */
    private Optional<Problem> outOfMemory(Pod pod) {
        for (PodStatus.ContainerStatus container : pod.status().containers()) {
            PodStatus.Termination ended = container.ended();
            if (ended != null
                    && ended.outOfMemory()
                    && container.restarts() >= 2
                    && ended.finishedAt().plus(RECENT_KILL).isAfter(now)
                    && ended.startedAt().plus(Duration.ofHours(1)).isAfter(ended.finishedAt())) {
                return Optional.of(about(
                        pod,
                        ProblemKind.OUT_OF_MEMORY_LOOP,
                        ended.finishedAt(),
                        "Container " + container.name() + " of pod " + pod.key().name()
                                + " was killed for lack of memory, and has been restarted " + container.restarts()
                                + " times"));
            }
        }
        return Optional.empty();
    }

    private Optional<Problem> paused(Workload workload) {
        return WorkloadPause.of(workload, now)
                .map(pause -> new Problem(
                        ProblemKind.PAUSED, workload.ref().id(), workload.ref().id(), now, pause.describe()));
    }

    private Optional<Problem> shortfall(Workload workload, Set<Ref.Id> explained) {
        Ref.Id id = workload.ref().id();
        Ref owner = workload.owner();
        if (workload.readyReplicas() >= workload.replicas()
                || !WorkloadKind.named(id.kind())
                        .filter(WorkloadKind.SCALABLE::contains)
                        .isPresent()
                || (owner != null && view.workload(owner.id()).isPresent())) {
            return Optional.empty();
        }
        String count = workload.readyReplicas() + " of " + workload.replicas() + " replicas are Ready";
        NextPod next = NextPod.of(view, id, now);
        return Optional.ofNullable(next.shape())
                .filter(_ -> next.existing() < workload.replicas())
                .flatMap(this::quotaAgainst)
                .map(why -> new Problem(ProblemKind.QUOTA_IN_THE_WAY, id, id, now, count + ", since " + why))
                .or(() -> explained.contains(id)
                        ? Optional.empty()
                        : Optional.of(new Problem(ProblemKind.SHORT_OF_REPLICAS, id, id, now, count)));
    }

    private Optional<String> quotaAgainst(Pod pod) {
        return view.quotasIn(pod.key().namespace()).stream()
                .filter(quota -> quota.covers(pod.spec(), pod.owner()))
                .flatMap(quota -> quota.hard().names().stream()
                        .filter(line -> Quota.charge(line, pod.spec()).signum() > 0
                                && quota.used()
                                                .orZero(line)
                                                .plus(Quota.charge(line, pod.spec()))
                                                .compareTo(quota.hard().orZero(line))
                                        > 0)
                        .map(line -> "ResourceQuota " + quota.key() + " limits " + line + " to "
                                + quota.hard().orZero(line) + ", of which "
                                + quota.used().orZero(line) + " is used"))
                .min(Comparator.naturalOrder());
    }

    /** The taint's value is its time. */
    private Optional<Problem> drain(Node node) {
        return node.taint(DRAIN_TAINT)
                .map(taint -> new Problem(
                        ProblemKind.DRAIN_STUCK,
                        node.ref().id(),
                        null,
                        Instant.ofEpochSecond(Math.clamp(
                                Objects.requireNonNullElse(Longs.tryParse(taint.value()), now.getEpochSecond()),
                                0,
                                now.getEpochSecond())),
                        "It is still there, with "
                                + view.podsOn(node.name()).stream()
                                        .filter(pod -> !pod.finished() && !pod.ownedByDaemonSet())
                                        .count()
                                + " pods"));
    }

    private Problem about(Pod pod, ProblemKind kind, Instant since, String message) {
        Ref.Id subject = Attention.aboveItsPod(pod.ref(), view);
        return new Problem(
                kind,
                subject,
                pod.owner() == null ? null : subject,
                since.equals(Instant.EPOCH) ? now : Comparators.min(since, now),
                message);
    }
}
