package dev.trimtab.core.coordination;

import dev.trimtab.core.cost.PricedNode;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Where scalers leave what others need of them. A scaler that is not running leaves its neutral default in place. */
public final class Coordination {
    private final Disruptions disruptions;
    private final Brakes brakes;
    private final Outcomes outcomes;
    private final Expectations expectations = new Expectations();
    private final Facts facts;

    /** What is true of the cluster, whichever scaler acts. */
    private static final class Facts {
        volatile ReplacementSizes replacementSizes = Pod::spec;
        volatile NodeShapes nodeShapes = List::of;
        volatile Function<Node, Optional<PricedNode>> groupMembers = _ -> Optional.empty();
        volatile Predicate<Pod> maySurge = _ -> false;
        volatile ReplicaTargets replicaTargets = _ -> Optional.empty();
    }

    public Coordination(Disruptions disruptions, Brakes brakes, Outcomes outcomes) {
        this(disruptions, brakes, outcomes, new Facts());
    }

    private Coordination(Disruptions disruptions, Brakes brakes, Outcomes outcomes, Facts facts) {
        this.outcomes = outcomes;
        this.disruptions = disruptions;
        this.brakes = brakes;
        this.facts = facts;
    }

    /** For scalers that are only observed, whose evictions and expected pods must not move those that act. */
    public Coordination imaginary(Disruptions imagined) {
        return new Coordination(imagined, brakes, new Outcomes(_ -> {}, Duration.ZERO), facts);
    }

    public Outcomes outcomes() {
        return outcomes;
    }

    public Disruptions disruptions() {
        return disruptions;
    }

    public Brakes brakes() {
        return brakes;
    }

    public Expectations expectations() {
        return expectations;
    }

    public ReplacementSizes replacementSizes() {
        return pod -> facts.replacementSizes.of(pod);
    }

    public NodeShapes nodeShapes() {
        return () -> facts.nodeShapes.addable();
    }

    public ReplicaTargets replicaTargets() {
        return workload -> facts.replicaTargets.of(workload);
    }

    public void provideReplacementSizes(ReplacementSizes sizes) {
        facts.replacementSizes = sizes;
    }

    /** Whether the pod's replacement is to be Ready before the pod goes. */
    public boolean maySurge(Pod pod) {
        return facts.maySurge.test(pod);
    }

    public void provideSurge(SurgeRules rules) {
        facts.maySurge = rules;
    }

    /** Empty for a node that is in no group of the node scaler's. */
    public Optional<PricedNode> inGroup(Node node) {
        return facts.groupMembers.apply(node);
    }

    public void provideGroupMembers(Function<Node, Optional<PricedNode>> members) {
        facts.groupMembers = members;
    }

    public void provideNodeShapes(NodeShapes shapes) {
        facts.nodeShapes = shapes;
    }

    public void provideReplicaTargets(ReplicaTargets targets) {
        facts.replicaTargets = targets;
    }
}
