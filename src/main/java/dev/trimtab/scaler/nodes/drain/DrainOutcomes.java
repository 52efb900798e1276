package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.coordination.Surges;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.scaler.nodes.health.GroupState;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A drain expects its pods to run elsewhere, and its node to go. One that has failed is not tried again as it was. */
public final class DrainOutcomes {
    /** From the end of an evicted pod. The scheduler tries a pod again within ten seconds of a change. */
    private static final Duration TIME_TO_SCHEDULE = Duration.ofSeconds(30);

    private static final Duration LONGEST_DRAIN = Duration.ofHours(2);

    /** Counted apart from pods that go Pending, since a pod that comes back has found a node. */
    private static final String STAYS = "comes back";

    private final ClusterView view;
    private final Outcomes outcomes;
    private final Duration pauseAfterFault;

    public DrainOutcomes(ClusterView view, Outcomes outcomes, Duration pauseAfterFault) {
        this.view = view;
        this.outcomes = outcomes;
        this.pauseAfterFault = pauseAfterFault;
    }

    /** The failure that speaks against moving these pods off this node, if one does. */
    public Optional<Setback> holding(Node node, String group, List<Pod> moving, Instant now) {
        return outcomes.holding(drainOf(GroupState.ref(group)), "", now)
                .or(() -> outcomes.holding(drainOf(node.ref()), workloadsOn(node), now))
                .or(() -> failedMove(moving, now));
    }

    /** Also those of an earlier leader, and those whose drain has been rolled back. */
    public void judgeMoves(Instant now) {
        outcomes.open(Attempt.Kind.MOVE).forEach(expectation -> judge(expectation.attempt(), now));
    }

    void begun(Node node, Instant now) {
        outcomes.expect(removal(node.ref(), node, workloadsOn(node), now));
    }

    void removed(Node node, String group) {
        outcomes.met(drainOf(node.ref()));
        outcomes.met(drainOf(GroupState.ref(group)));
    }

    void rolledBack(Node node, String group, @Nullable Abort cause, Instant now) {
        Expectation expected =
                outcomes.open(drainOf(node.ref())).orElseGet(() -> removal(node.ref(), node, workloadsOn(node), now));
        outcomes.withdraw(expected.attempt());
        if (cause != null) {
            switch (cause.blame) {
                case NOBODY -> {}
                case NODE -> outcomes.failed(expected, cause.why(), pauseAfterFault, now);
                case PODS -> outcomes.failed(expected, cause.why(), now);
                case GROUP ->
                    outcomes.failed(removal(GroupState.ref(group), node, "", now), cause.why(), pauseAfterFault, now);
            }
        }
    }

    /** How many of the pod's workload have a node. Ask before the eviction, and pass it to {@link #evicted}. */
    int placedLike(Pod pod) {
        return view.workloadOf(pod)
                .map(workload -> placed(view.podsOf(workload.id())))
                .orElse(0);
    }

    synchronized void evicted(Pod pod, int placedBefore, Instant now) {
        view.workloadOf(pod).ifPresent(workload -> {
            Attempt move = new Attempt(Attempt.Kind.MOVE, workload.id());
            int placed = Math.max(
                    placedBefore,
                    outcomes.open(move).map(earlier -> earlier.count(0)).orElse(0));
            outcomes.expect(new Expectation(
                    move,
                    workload,
                    "the pods of " + workload + " to find another node than " + pod.nodeName(),
                    "",
                    List.of(Integer.toString(placed), pod.uid()),
                    now,
                    now.plus(TIME_TO_SCHEDULE)));
        });
    }

    /** A pod that tolerates our taint would do so on any node, so it is its workload that is left alone. */
    void cameBack(Pod pod, String happened, Instant now) {
        view.workloadOf(pod)
                .ifPresent(workload -> outcomes.failed(
                        new Expectation(
                                new Attempt(Attempt.Kind.MOVE, workload.id(), STAYS),
                                workload,
                                "the pods of " + workload + " to leave node " + pod.nodeName(),
                                "",
                                List.of(),
                                now,
                                now),
                        happened,
                        now));
    }

    /** One of these evicted pods whose replacement has no node yet. Throws if one has found none. */
    Optional<Pod> awaitingPlace(List<Pod> evicted, Instant now) {
        Optional<Pod> awaiting =
                evicted.stream()
                        .filter(pod ->
                                moveOf(pod).filter(move -> judge(move, now)).isPresent())
                        .toList()
                        .stream()
                        .findFirst();
        Optional<Setback> failure = failedMove(evicted, now);
        if (failure.isPresent()) {
            throw new Abort(failure.get().happened(), Abort.Blame.PODS);
        }
        return awaiting;
    }

    /** Returns whether the answer is still out. */
    private synchronized boolean judge(Attempt move, Instant now) {
        Expectation expected = outcomes.open(move).orElse(null);
        if (expected == null) {
            return false;
        }
        List<Pod> pods = view.podsOf(move.subject());
        Optional<Pod> last = pods.stream()
                .filter(pod -> pod.uid().equals(expected.note(1)) && !DrainRules.over(pod, now))
                .findFirst();
        int wanted = Math.min(
                expected.count(0),
                view.workload(move.subject()).map(Workload::replicas).orElse(Integer.MAX_VALUE));
        if (last.filter(Pod::live).isEmpty() && placed(pods) >= wanted) {
            outcomes.met(move);
        } else if (last.filter(Pod::terminating).isPresent()) {
            // The old pod may be in its replacement's way, or its controller may wait for its end.
            if (expected.overdue(now.plus(TIME_TO_SCHEDULE.dividedBy(2)))) {
                outcomes.expect(expected.dueAt(now.plus(TIME_TO_SCHEDULE)));
            }
        } else if (expected.overdue(now)) {
            pods.stream()
                    .filter(Pod::unschedulable)
                    .max(Comparator.comparing(Pod::created).thenComparing(Pod::key))
                    .ifPresentOrElse(
                            pod -> outcomes.failed(
                                    expected, "pod " + pod.key() + " is Pending" + pod.schedulersWord(), now),
                            () -> outcomes.withdraw(move));
        }
        return outcomes.open(move).isPresent();
    }

    private Optional<Setback> failedMove(List<Pod> pods, Instant now) {
        return pods.stream()
                .flatMap(pod -> moveOf(pod).stream())
                .flatMap(move -> Stream.of(
                        move,
                        new Attempt(move.kind(), move.subject(), STAYS),
                        Surges.attempt(Disruption.Kind.DRAIN, move.subject())))
                .flatMap(move -> outcomes.holding(move, "", now).stream())
                .findFirst();
    }

    private Optional<Attempt> moveOf(Pod pod) {
        return view.workloadOf(pod).map(workload -> new Attempt(Attempt.Kind.MOVE, workload.id()));
    }

    /** Pods get new names as they come back, so a node's load is told by its workloads. */
    private String workloadsOn(Node node) {
        return Attempt.fingerprint(view.podsOn(node.name()).stream()
                .filter(pod -> !pod.finished() && !DrainRules.daemon(pod))
                .map(pod -> view.workloadOf(pod).orElse(pod.ref()).toString())
                .distinct()
                .sorted()
                .toList());
    }

    private static int placed(List<Pod> pods) {
        return (int) pods.stream().filter(pod -> pod.bound() && pod.live()).count();
    }

    private static Attempt drainOf(Ref subject) {
        return new Attempt(Attempt.Kind.DRAIN, subject.id());
    }

    private static Expectation removal(Ref subject, Node node, String circumstances, Instant now) {
        return new Expectation(
                drainOf(subject),
                subject,
                "node " + node.name() + " to be emptied and removed",
                circumstances,
                List.of(),
                now,
                now.plus(LONGEST_DRAIN));
    }
}
