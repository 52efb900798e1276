package dev.trimtab.coordination;

import dev.trimtab.model.Pod;
import java.util.List;
import java.util.Optional;

/** Where scalers leave what others need of them. A scaler that is not running leaves its neutral default in place. */
public final class Coordination {
    private final Disruptions disruptions;
    private final Brakes brakes;
    private final Expectations expectations = new Expectations();
    private volatile ReplacementSizes replacementSizes = Pod::spec;
    private volatile NodeShapes nodeShapes = List::of;
    private volatile ReplicaTargets replicaTargets = _ -> Optional.empty();

    public Coordination(Disruptions disruptions, Brakes brakes) {
        this.disruptions = disruptions;
        this.brakes = brakes;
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
        return pod -> replacementSizes.of(pod);
    }

    public NodeShapes nodeShapes() {
        return () -> nodeShapes.addable();
    }

    public ReplicaTargets replicaTargets() {
        return workload -> replicaTargets.of(workload);
    }

    public void provideReplacementSizes(ReplacementSizes sizes) {
        replacementSizes = sizes;
    }

    public void provideNodeShapes(NodeShapes shapes) {
        nodeShapes = shapes;
    }

    public void provideReplicaTargets(ReplicaTargets targets) {
        replicaTargets = targets;
    }
}
