package dev.trimtab.scaler.nodes;

import com.google.common.collect.MapMaker;
import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.scheduling.FilterName;
import dev.trimtab.core.scheduling.FitError;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.Readiness;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpInput.FailedPlacements;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An order expects its pods to run on the new nodes. Where a node has come and would not take them, the group is ruled
 * out for such pods, so that they turn to another group or wait.
 */
final class OrderOutcomes implements FailedPlacements {
    /** For the scheduler to try again, and for a new node's agents to lift their taints and register their drivers. */
    private static final Duration TRIAL = Duration.ofSeconds(45);

    private static final Duration LONGEST_ORDER = Duration.ofHours(1);
    private static final int NODES_ASKED = 5;
    private static final Comparator<Pod> SPEAKS_FIRST = Comparator.comparing((Pod pod) -> !pod.unschedulable())
            .thenComparing(Pod::created)
            .thenComparing(Pod::key);

    /** A node that has the room for a pod, or would not take it even when empty. The misfit is null in the first case. */
    private record Unwilling(Node node, @Nullable FitError fitError) {
        Instant ready() {
            return Optional.ofNullable(node.conditions().get("Ready"))
                    .map(Condition::since)
                    .orElse(node.created());
        }

        /** Time does not make a node larger. */
        boolean tooSmall() {
            return fitError != null
                    && fitError.rule() == FilterName.RESOURCES
                    && Set.of(Resources.CPU, Resources.MEMORY).contains(fitError.subject());
        }
    }

    /** Pods of one workload that the scheduler cannot tell apart. */
    private record Likeness(Ref.Id workload, String spec) {}

    private record Probe(Key pod, Map<String, String> refusalsOfOthers) {}

    private final ClusterView view;
    private final Storage storage;
    private final Outcomes outcomes;

    /** By identity: replicas share their spec. */
    private final Map<PodSpec, String> fingerprints = new MapMaker().weakKeys().makeMap();

    private final Map<Likeness, Map<String, String>> refusals = new HashMap<>();
    private final Map<Likeness, Unwilling> trials = new HashMap<>();

    /** Once a pause is over, one pod tries its group again, and the others wait for what comes of that. */
    private final Map<Likeness, Probe> probes = new HashMap<>();

    OrderOutcomes(ClusterView view, Storage storage, Outcomes outcomes) {
        this.view = view;
        this.storage = storage;
        this.outcomes = outcomes;
    }

    void ordered(ScaleUpOrder order, Instant now) {
        String group = order.group().id();
        Map<Likeness, Pod> samples = new LinkedHashMap<>();
        order.pods().forEach(pod -> samples.putIfAbsent(likeness(pod), pod));
        samples.forEach((like, pod) -> {
            Attempt attempt = new Attempt(Attempt.Kind.ORDER, like.workload(), like.spec() + " " + group);
            Instant since = outcomes.open(attempt).map(Expectation::since).orElse(now.truncatedTo(ChronoUnit.SECONDS));
            outcomes.expect(new Expectation(
                    attempt,
                    view.workloadOf(pod).orElse(pod.ref()),
                    "a new node of group " + group + " to take pod " + pod.key(),
                    order.group().templateFingerprint(),
                    List.of(like.spec(), group),
                    since,
                    now.plus(LONGEST_ORDER)));
        });
    }

    /** Takes the pods that need room: those that are unschedulable, and those that are displaced or expected. */
    void judge(ClusterState cluster, Stream<Pod> waiting, Instant now) {
        refusals.clear();
        trials.clear();
        probes.clear();
        List<Expectation> open = outcomes.open(Attempt.Kind.ORDER);
        if (open.isEmpty() && outcomes.setbacks(Attempt.Kind.ORDER).isEmpty()) {
            return;
        }
        Map<Likeness, Pod> samples = new HashMap<>();
        waiting.forEach(pod -> samples.merge(likeness(pod), pod, BinaryOperator.minBy(SPEAKS_FIRST)));
        Set<Likeness> arriving = open.stream()
                .filter(expected -> groupOf(expected, cluster)
                        .filter(group -> group.upcoming() > 0)
                        .isPresent())
                .map(OrderOutcomes::likeness)
                .collect(Collectors.toSet());
        open.forEach(expected ->
                judge(expected, cluster, samples.get(likeness(expected)), arriving.contains(likeness(expected)), now));
        outcomes.setbacks(Attempt.Kind.ORDER)
                .forEach(setback -> learn(setback, cluster, samples.get(likeness(setback.expectation())), now));
    }

    @Override
    public Map<String, String> refusals(Pod pod) {
        if (refusals.isEmpty() && probes.isEmpty()) {
            return Map.of();
        }
        Likeness like = likeness(pod);
        Map<String, String> all = new HashMap<>(refusals.getOrDefault(like, Map.of()));
        Probe probe = probes.get(like);
        if (probe != null && pod.unschedulable() && !probe.pod().equals(pod.key())) {
            all.putAll(probe.refusalsOfOthers());
        }
        return all;
    }

    @Override
    public Optional<String> onTrial(Pod pod) {
        return trials.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(trials.get(likeness(pod)))
                        .filter(trial -> !pod.unschedulable() || !pod.created().isAfter(trial.ready()))
                        .map(trial -> trial.node().name());
    }

    /** While more nodes are arriving, pods that spread may be waiting for another zone's. */
    private void judge(
            Expectation expected, ClusterState cluster, @Nullable Pod waiting, boolean moreArriving, Instant now) {
        List<Node> arrived = arrived(expected, cluster);
        if (took(arrived, expected)) {
            outcomes.met(expected.attempt());
        } else if (waiting == null || expected.overdue(now)) {
            outcomes.withdraw(expected.attempt());
        } else if (!arrived.isEmpty()
                && arrived.stream().noneMatch(node -> cluster.readiness(node) == Readiness.READY)) {
            outcomes.failed(expected, "node " + arrived.getFirst().name() + " has not become ready", now);
        } else if (!arrived.isEmpty()) {
            Unwilling first = arrived.stream()
                    .filter(node -> cluster.readiness(node) == Readiness.READY)
                    .limit(NODES_ASKED)
                    .flatMap(node -> unwilling(node, waiting).stream())
                    .findFirst()
                    .orElse(null);
            if (first == null) {
                if (!moreArriving) {
                    outcomes.withdraw(expected.attempt());
                }
            } else if (first.tooSmall()
                    || (!moreArriving && !first.ready().plus(TRIAL).isAfter(now))) {
                String rule = first.fitError() == null
                        ? " by a rule that Trimtab does not know" + waiting.schedulersWord()
                        : ": " + first.fitError();
                outcomes.failed(expected, "node " + first.node().name() + " refused it" + rule, now);
            } else {
                trials.put(likeness(expected), first);
            }
        }
    }

    /** A node that takes such a pod after all was only slow. */
    private void learn(Setback setback, ClusterState cluster, @Nullable Pod waiting, Instant now) {
        Expectation failed = setback.expectation();
        String template = groupOf(failed, cluster)
                .map(group -> group.group().templateFingerprint())
                .orElse("");
        String why = "bought in vain before: " + setback.happened();
        if (took(arrived(failed, cluster), failed)) {
            outcomes.met(failed.attempt());
        } else if (outcomes.holding(failed.attempt(), template, now).isPresent()) {
            refusals.computeIfAbsent(likeness(failed), _ -> new HashMap<>()).put(failed.note(1), why);
        } else if (waiting != null && setback.circumstances().contains(template)) {
            probes.computeIfAbsent(likeness(failed), _ -> new Probe(waiting.key(), new HashMap<>()))
                    .refusalsOfOthers()
                    .put(failed.note(1), why + "; pod " + waiting.key() + " tries again first");
        }
    }

    /** Empty if other pods have taken the room, or if the pod fits and the scheduler has not seen it. */
    private Optional<Unwilling> unwilling(Node node, Pod pod) {
        FitError alone = fitError(node, pod, other -> DrainRules.daemon(other) || other.mirror());
        return alone != null || (pod.unschedulable() && fitError(node, pod, _ -> true) == null)
                ? Optional.of(new Unwilling(node, alone))
                : Optional.empty();
    }

    /** Spread and affinity cannot be told from one node. */
    private @Nullable FitError fitError(Node node, Pod pod, Predicate<Pod> takesRoom) {
        Snapshot one = Snapshot.of(view, storage, List.of(node), takesRoom);
        FitError fitError = one.fit(pod).on(one.nodes().getFirst());
        return fitError == null || fitError.rule().liftedByGrowth() ? null : fitError;
    }

    private boolean took(List<Node> nodes, Expectation expected) {
        Likeness like = likeness(expected);
        return nodes.stream()
                .flatMap(node -> view.podsOn(node.name()).stream())
                .anyMatch(pod -> likeness(pod).equals(like));
    }

    /** Those that have started or should have, the oldest first. */
    private static List<Node> arrived(Expectation expected, ClusterState cluster) {
        return groupOf(expected, cluster).stream()
                .flatMap(group -> group.nodes().stream())
                .filter(node -> !node.created().isBefore(expected.since())
                        && !EnumSet.of(Readiness.NOT_STARTED, Readiness.BEING_DELETED)
                                .contains(cluster.readiness(node))
                        && !DrainMarks.ofDrain(node))
                .sorted(Comparator.comparing(Node::created).thenComparing(Node::name))
                .toList();
    }

    private static Optional<GroupState> groupOf(Expectation expected, ClusterState cluster) {
        return cluster.groups().stream()
                .filter(group -> group.id().equals(expected.note(1)))
                .findFirst();
    }

    private static Likeness likeness(Expectation expected) {
        return new Likeness(expected.attempt().subject(), expected.note(0));
    }

    /** Pods without a controller count as one workload in each namespace. A rollout makes pods new, and so ends a pause. */
    private Likeness likeness(Pod pod) {
        return new Likeness(
                view.workloadOf(pod)
                        .map(Ref::id)
                        .orElseGet(() -> new Ref.Id(
                                "Namespace", Key.clusterWide(pod.key().namespace()))),
                fingerprints.computeIfAbsent(pod.spec(), OrderOutcomes::fingerprint)
                        + pod.labels().getOrDefault("pod-template-hash", "")
                        + pod.labels().getOrDefault("controller-revision-hash", ""));
    }

    private static String fingerprint(PodSpec spec) {
        Placement placement = spec.placement();
        return Attempt.fingerprint(
                        spec.requests(),
                        new TreeMap<>(placement.nodeSelector()),
                        placement.nodeAffinity(),
                        placement.tolerations(),
                        placement.affinity(),
                        placement.antiAffinity(),
                        placement.spread(),
                        spec.volumes(),
                        spec.schedulerName())
                + (spec.resourceClaims().isEmpty() ? "" : Attempt.fingerprint(spec.resourceClaims()));
    }
}
