package dev.trimtab.scaler.nodes.scaledown;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.drain.PodsToDrain;
import dev.trimtab.scaler.nodes.health.ClusterState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The gates that hold however full a node is, for those who find places for its pods themselves. For one look at the cluster. */
public final class RemovalRules {
    private final DownConfig config;
    private final DrainContext shared;
    private final ClusterState cluster;
    private final Drains.UnderWay underWay;
    private final DisruptionGate disruptions;
    private final Cooldown cooldown;
    private final Instant now;

    public RemovalRules(
            DownConfig config, DrainContext shared, ClusterState cluster, Drains.UnderWay underWay, Instant now) {
        this.config = config;
        this.shared = shared;
        this.cluster = cluster;
        this.underWay = underWay;
        this.disruptions = new DisruptionGate(shared.view(), now);
        this.cooldown = new Cooldown(config, shared.activity(), now);
        this.now = now;
    }

    /** Each answer of this class is a clause that follows "Node X", or empty if nothing speaks against the removal. */
    public Optional<String> coolingDown(Node node) {
        return refusal(cooldown, candidate(node));
    }

    /** What the node and its group say. It is quick. */
    public Optional<String> ruledOut(Node node) {
        NodeCandidate candidate = candidate(node);
        return refusal(new GroupAboveMinimum(), candidate)
                .or(() -> refusal(new NotRuledOut(config, shared.rules()), candidate))
                .or(() -> Optional.of("is in a group that loses all nodes or none")
                        .filter(_ -> candidate.options().zeroOrMaxNodeScaling()))
                .or(() -> Optional.of("is not ready, or is about to be taken back")
                        .filter(_ -> !cluster.lasts(node)));
    }

    /** What its pods say. */
    public Optional<String> keptByPod(Node node) {
        PodsToDrain pods = sort(node);
        return shared.view()
                .unreadablePodOn(node.name())
                .map(pod -> "cannot be removed: pod " + pod.object().key() + " cannot be read")
                .or(() ->
                        Optional.ofNullable(pods.blocker()).map(blocker -> "cannot be removed: " + blocker.describe()))
                .or(() -> failedBefore(node, pods.moving()));
    }

    public Optional<String> failedBefore(Node node, List<Pod> moving) {
        return shared.outcomes()
                .holding(node, candidate(node).group.id(), moving, now)
                .map(setback -> "stays, since an earlier drain " + setback.describe());
    }

    public List<Pod> moving(Node node) {
        return sort(node).moving();
    }

    /** Whether the groups and the cluster can spare all of these. */
    public Optional<String> belowMinimums(List<Node> nodes) {
        ClusterMinimums floors = new ClusterMinimums(config.minimums(), cluster, underWay);
        for (Node node : nodes) {
            Optional<String> refusal = refusal(floors, candidate(node));
            if (refusal.isPresent()) {
                return refusal;
            }
            floors.take(candidate(node));
        }
        return Optional.empty();
    }

    /** Whether the brakes and the limits on drains and disruptions let its drain begin now. */
    public Optional<String> notItsTurn(Node node, List<Pod> moving) {
        NodeCandidate candidate = candidate(node);
        candidate.moving = moving;
        return clause(new DrainStarter(config, shared, underWay, false, true, now).admit(List.of(candidate)));
    }

    private PodsToDrain sort(Node node) {
        return shared.rules().sort(shared.view().podsOn(node.name()), disruptions, now);
    }

    private NodeCandidate candidate(Node node) {
        return new NodeCandidate(node, requireNonNull(cluster.groupOf(node)), cluster.readiness(node), List.of());
    }

    private static Optional<String> refusal(Gate gate, NodeCandidate candidate) {
        return clause(gate.check(candidate));
    }

    private static Optional<String> clause(GateResult result) {
        return result instanceof GateResult.Blocked blocked ? Optional.of(blocked.detail()) : Optional.empty();
    }
}
