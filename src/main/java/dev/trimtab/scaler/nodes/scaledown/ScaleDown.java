package dev.trimtab.scaler.nodes.scaledown;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Takes every node through the six gates. Between passes it keeps the unneeded clocks and the rechecks. */
public final class ScaleDown {
    /**
     * One evaluation.
     *
     * @param decisions one for each node that is not being drained
     * @param removals those of one list go together
     * @param unneeded the Nodes whose clocks run, by name
     */
    public record Result(
            List<Decision> decisions, List<List<Removal>> removals, Set<String> unneeded, boolean inCooldown) {}

    private final DownConfig config;
    private final DrainContext shared;
    private final Utilization utilization;
    private final Rechecks rechecks;

    /** Since when each Node, by UID, has been unneeded. */
    private Map<String, Instant> clocks = Map.of();

    /** The Nodes, by name, whose drains would have to wait for a PodDisruptionBudget. */
    private Set<String> overdrawing = Set.of();

    public ScaleDown(DownConfig config, DrainContext shared) {
        this.config = config;
        this.shared = shared;
        this.utilization = new Utilization(config);
        this.rechecks = new Rechecks(config.recheck());
    }

    /** While a group is being resized the clocks go on, and no removal begins. */
    public Result evaluate(
            ClusterState cluster,
            Drains.UnderWay underWay,
            Relocation relocation,
            Set<String> reserved,
            boolean resizing,
            boolean acting,
            Instant now) {
        Brakes.Brake brake = shared.brakes().engaged().orElse(null);
        if (!config.enabled()) {
            return keepAll(cluster, underWay, KeepReason.SCALE_DOWN_DISABLED, "--scale-down-enabled is false", now);
        }
        if (brake != null && brake.reason() == CommonReason.STALE_VIEW) {
            return keepAll(cluster, underWay, brake.reason(), brake.message(), now);
        }
        rechecks.expire(now);
        Cooldown cooldown = new Cooldown(config, shared.activity(), now);
        UnneededLongEnough clock = new UnneededLongEnough(config, clocks, now);
        ClusterMinimums floors = new ClusterMinimums(config.minimums(), cluster, underWay);
        // A node goes only if every gate passes; the first that does not is the explanation.
        List<Gate> gates = List.of(
                cooldown,
                new GroupAboveMinimum(),
                new NotRuledOut(config, shared.rules()),
                new Underused(config, utilization, shared.rules(), reserved, now),
                new PodsFitElsewhere(shared, new DisruptionGate(shared.view(), now), relocation, rechecks, now),
                clock,
                floors);
        DrainStarter admission = new DrainStarter(config, shared, underWay, resizing, acting, now);
        List<Decision> decisions = new ArrayList<>();
        List<List<Removal>> removals = new ArrayList<>();
        List<NodeCandidate> candidates = candidates(cluster, underWay, decisions, now);
        Map<String, List<NodeCandidate>> allOrNone = new LinkedHashMap<>();
        for (NodeCandidate candidate : candidates) {
            List<DownReport.Held> refusals = refusals(gates, candidate);
            if (!refusals.isEmpty()) {
                decisions.add(DownReport.kept(candidate.node, candidate.group, refusals, now));
            } else if (candidate.options().zeroOrMaxNodeScaling()) {
                floors.take(candidate);
                allOrNone
                        .computeIfAbsent(candidate.group.id(), _ -> new ArrayList<>())
                        .add(candidate);
            } else if (conclude(List.of(candidate), admission.admit(List.of(candidate)), removals, decisions, now)) {
                floors.take(candidate);
            }
        }
        allOrNone
                .values()
                .forEach(due ->
                        conclude(due, wholeGroup(due).orElseGet(() -> admission.admit(due)), removals, decisions, now));
        clocks = clock.clocks();
        overdrawing = names(candidates, candidate -> candidate.overdrawsBudget);
        return new Result(
                decisions,
                removals,
                names(candidates, candidate -> clocks.containsKey(candidate.node.uid())),
                cooldown.holdsWholeCluster());
    }

    /** Stops every clock, and gives each node this reason. */
    public Result keepAll(ClusterState cluster, Drains.UnderWay underWay, Reason reason, String why, Instant now) {
        resetClocks();
        List<DownReport.Held> refusal =
                List.of(new DownReport.Held(Cooldown.NAME, GateResult.blocked(reason, "stays: " + why)));
        List<Decision> decisions = cluster.nodes().stream()
                .filter(node -> !underWay.nodes().contains(node.name()))
                .map(node -> DownReport.kept(node, cluster.groupOf(node), refusal, now))
                .toList();
        return new Result(decisions, List.of(), Set.of(), true);
    }

    public void resetClocks() {
        clocks = Map.of();
    }

    /** Empty nodes come first, and then those whose clocks run, so that the simulation does not fill them up. */
    private List<NodeCandidate> candidates(
            ClusterState cluster, Drains.UnderWay underWay, List<Decision> decisions, Instant now) {
        List<NodeCandidate> candidates = new ArrayList<>();
        for (Node node : cluster.nodes()) {
            GroupState group = cluster.groupOf(node);
            if (underWay.nodes().contains(node.name())) {
                continue;
            }
            if (group == null) {
                GateResult.Blocked unmanaged =
                        GateResult.blocked(KeepReason.NOT_AUTOSCALED, "is in no group that Trimtab manages");
                decisions.add(DownReport.kept(
                        node, null, List.of(new DownReport.Held(GroupAboveMinimum.NAME, unmanaged)), now));
            } else {
                candidates.add(new NodeCandidate(
                        node, group, cluster.readiness(node), shared.view().podsOn(node.name())));
            }
        }
        Set<String> empty =
                names(candidates, candidate -> candidate.pods.stream().noneMatch(shared.rules()::needsPlace));
        candidates.sort(Comparator.<NodeCandidate, Boolean>comparing(candidate -> !empty.contains(candidate.name()))
                .thenComparing(candidate -> !clocks.containsKey(candidate.node.uid()))
                .thenComparing(candidate -> overdrawing.contains(candidate.name()))
                .thenComparing(candidate -> clocks.getOrDefault(candidate.node.uid(), now))
                .thenComparing(NodeCandidate::ready)
                .thenComparingInt(candidate -> candidate.pods.size())
                .thenComparing(NodeCandidate::name));
        return candidates;
    }

    private static List<DownReport.Held> refusals(List<Gate> gates, NodeCandidate candidate) {
        List<DownReport.Held> refusals = new ArrayList<>(2);
        for (Gate gate : gates) {
            if (gate.check(candidate) instanceof GateResult.Blocked blocked) {
                refusals.add(new DownReport.Held(gate.name(), blocked));
                if (!gate.leavesClockRunning()) {
                    break;
                }
            }
        }
        return refusals;
    }

    private static Optional<GateResult> wholeGroup(List<NodeCandidate> due) {
        GroupState group = due.getFirst().group;
        int size = Math.max(group.target(), group.nodes().size());
        return due.size() == size
                ? Optional.empty()
                : Optional.of(GateResult.blocked(
                        KeepReason.ATOMIC_SCALE_DOWN_FAILED,
                        "is unneeded, but its group loses all nodes or none, and only " + due.size() + " of its " + size
                                + " can go"));
    }

    /** Returns whether the nodes go. */
    private static boolean conclude(
            List<NodeCandidate> together,
            GateResult verdict,
            List<List<Removal>> removals,
            List<Decision> decisions,
            Instant now) {
        if (verdict instanceof GateResult.Blocked blocked) {
            together.forEach(candidate -> decisions.add(DownReport.kept(
                    candidate.node, candidate.group, List.of(new DownReport.Held("admission", blocked)), now)));
            return false;
        }
        removals.add(together.stream().map(ScaleDown::removal).toList());
        removals.getLast().forEach(removal -> decisions.add(DownReport.removing(removal, now)));
        return true;
    }

    private static Removal removal(NodeCandidate candidate) {
        Removal.Cause cause = candidate.moving.isEmpty() ? Removal.Cause.EMPTY : Removal.Cause.UNDERUTILIZED;
        return new Removal(
                candidate.node,
                candidate.group.id(),
                requireNonNull(candidate.group.group().members().get(candidate.name())),
                candidate.ready() ? cause : Removal.Cause.UNREADY,
                candidate.moving.stream().map(Pod::uid).collect(Collectors.toSet()));
    }

    private static Set<String> names(List<NodeCandidate> candidates, Predicate<NodeCandidate> which) {
        return candidates.stream().filter(which).map(NodeCandidate::name).collect(Collectors.toSet());
    }
}
