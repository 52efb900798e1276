package dev.trimtab.core.coordination;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Ends each surge: evicts the old pod once its replacement serves, or gives it back to its ReplicaSet. It goes by the
 * pods' annotations alone, so a new leader does the same as the one that began them. For one thread.
 */
public final class Surges {
    /** How long a replacement has to become Ready, beyond its Deployment's {@code minReadySeconds}. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final Duration RETRY = Duration.ofSeconds(2);

    /** Each call returns the API server's refusal, or nothing if it was done. */
    public interface Api {
        Optional<String> evict(Pod pod, Duration grace);

        Optional<String> restore(Pod pod, SurgeMark mark);
    }

    private record Refusal(String why, Instant time) {}

    private final ClusterView view;
    private final Brakes brakes;
    private final Outcomes outcomes;

    /** The pods, by UID, whose surge has been ended though the view may not show it. */
    private final Set<String> ended = new HashSet<>();

    private final Map<String, Refusal> refusals = new HashMap<>();

    public Surges(ClusterView view, Brakes brakes, Outcomes outcomes) {
        this.view = view;
        this.brakes = brakes;
        this.outcomes = outcomes;
    }

    /** What a failed surge of this workload is on record as. */
    public static Attempt attempt(Disruption.Kind kind, Ref.Id workload) {
        return new Attempt(kind == Disruption.Kind.DRAIN ? Attempt.Kind.MOVE : Attempt.Kind.RESTART, workload, "surge");
    }

    public List<Decision> advance(Api api, Instant now) {
        List<Pod> pods = view.namespacesWithSurge().stream()
                .flatMap(namespace -> view.surgingIn(namespace).stream())
                .filter(pod -> !pod.terminating())
                .sorted(Comparator.comparing(Pod::key))
                .toList();
        Set<String> uids = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        ended.retainAll(uids);
        refusals.keySet().retainAll(uids);
        List<Decision> decisions = new ArrayList<>();
        for (Pod pod : pods) {
            Refusal refusal = refusals.get(pod.uid());
            if (!ended.contains(pod.uid())
                    && (refusal == null || !refusal.time().plus(RETRY).isAfter(now))) {
                SurgeMark.of(pod).flatMap(mark -> advance(pod, mark, api, now)).ifPresent(decisions::add);
            }
        }
        return decisions;
    }

    private Optional<Decision> advance(Pod pod, SurgeMark mark, Api api, Instant now) {
        Workload deployment = view.workloads(WorkloadKind.DEPLOYMENT)
                .get(new Key(pod.key().namespace(), mark.deployment()))
                .orElse(null);
        Brakes.Brake brake = brakes.engagedFor(
                        Optional.ofNullable(deployment).flatMap(found -> WorkloadPause.of(found, now)))
                .orElse(null);
        if (brake != null) {
            return brake.reason() == CommonReason.PAUSED
                    ? restore(pod, mark, brake.message(), api, now)
                    : Optional.empty();
        }
        if (deployment == null) {
            return evict(pod, mark, "its Deployment has gone", api, now);
        }
        Optional<Disruption.Objection> optedOut = OptOuts.of(new Disruption(pod, mark.kind(), 1), now);
        if (optedOut.isPresent()) {
            return restore(pod, mark, "it " + optedOut.get().why(), api, now);
        }
        Attempt attempt = attempt(mark.kind(), deployment.ref().id());
        boolean replaced =
                !pod.serves() || othersServing(pod, deployment, now) >= Math.min(mark.ready(), deployment.replicas());
        Optional<Decision> evicted = replaced
                ? evict(pod, mark, pod.serves() ? "its replacement is Ready" : "it no longer serves", api, now)
                : Optional.empty();
        if (evicted.isPresent()) {
            outcomes.met(attempt);
            return evicted;
        }
        Duration patience = PATIENCE.plus(deployment.rollout().minReady());
        if (mark.since().plus(patience).isAfter(now)) {
            return Optional.empty();
        }
        String why = replaced
                ? "it could not be evicted: "
                        + requireNonNull(refusals.get(pod.uid())).why()
                : "none was Ready within " + Durations.format(patience);
        Optional<Decision> restored = restore(pod, mark, "it was to be replaced, but " + why, api, now);
        restored.ifPresent(_ -> outcomes.failed(
                new Expectation(
                        attempt,
                        deployment.ref(),
                        "a Ready pod to take the place of " + pod.key(),
                        "",
                        List.of(),
                        mark.since(),
                        now),
                why,
                now));
        return restored;
    }

    private long othersServing(Pod pod, Workload deployment, Instant now) {
        Duration minReady = deployment.rollout().minReady();
        return Stream.concat(view.podsOf(deployment.ref().id()).stream(), SurgeRules.surging(view, deployment).stream())
                .filter(other -> other.serves() && !other.uid().equals(pod.uid()) && !ended.contains(other.uid()))
                .filter(other -> minReady.isZero()
                        || !requireNonNull(other.status().ready())
                                .since()
                                .plus(minReady)
                                .isAfter(now))
                .map(Pod::uid)
                .distinct()
                .count();
    }

    private Optional<Decision> evict(Pod pod, SurgeMark mark, String why, Api api, Instant now) {
        return end(
                pod,
                api.evict(pod, Duration.ofSeconds(mark.graceSeconds())),
                decision(pod, mark, Action.EVICT, CommonReason.SURGE_FINISHED, "Evicted, since " + why, now),
                now);
    }

    /** Without its ReplicaSet nothing would adopt the pod, so it stays marked until it can be evicted. */
    private Optional<Decision> restore(Pod pod, SurgeMark mark, String why, Api api, Instant now) {
        return view.workloads(WorkloadKind.REPLICA_SET)
                .get(new Key(pod.key().namespace(), mark.replicaSet()))
                .flatMap(set -> end(
                        pod,
                        api.restore(pod, mark),
                        decision(
                                pod,
                                mark,
                                Action.ROLL_BACK,
                                CommonReason.SURGE_UNDONE,
                                "The pod is back in " + set.ref() + ": " + why,
                                now),
                        now));
    }

    private Optional<Decision> end(Pod pod, Optional<String> refusal, Decision done, Instant now) {
        refusal.ifPresentOrElse(why -> refusals.put(pod.uid(), new Refusal(why, now)), () -> ended.add(pod.uid()));
        return refusal.isEmpty() ? Optional.of(done) : Optional.empty();
    }

    private static Decision decision(
            Pod pod, SurgeMark mark, Action action, CommonReason reason, String message, Instant now) {
        return Decision.of(
                        now,
                        mark.kind() == Disruption.Kind.DRAIN ? Scaler.NODES : Scaler.VERTICAL,
                        pod.ref(),
                        action,
                        reason,
                        message)
                .about(new Ref(
                        "apps/v1",
                        WorkloadKind.DEPLOYMENT.kind(),
                        new Key(pod.key().namespace(), mark.deployment()),
                        ""))
                .onTopic("surge")
                .asEvent();
    }
}
