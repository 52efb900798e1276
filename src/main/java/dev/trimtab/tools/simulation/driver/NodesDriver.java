package dev.trimtab.tools.simulation.driver;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.NodeScaler;
import dev.trimtab.scaler.nodes.NodesConfig;
import dev.trimtab.scaler.nodes.NodesPlan;
import dev.trimtab.scaler.nodes.drain.Drain;
import dev.trimtab.scaler.nodes.drain.NodeApi;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Runs the node scaler and its drains. */
final class NodesDriver implements Driver, NodeApi {
    private final World world;
    private final Duration step;
    private final NodeScaler scaler;
    private final Driver surges;

    NodesDriver(World world, NodesConfig config, Scenario scenario, Coordination coordination, Driver surges) {
        this.surges = surges;
        this.world = world;
        this.step = scenario.time().step();
        this.scaler = new NodeScaler(config, world.view(), world.storage(), coordination, new Random(scenario.seed()));
        coordination.provideNodeShapes(scaler.shapes());
        // One look that changes nothing, so that the shapes of new nodes are known before the first pod is sized.
        Instant first = scenario.time().firstStep();
        scaler.pass(world.cloud().fleet(first), Priorities.ABSENT, false, first);
    }

    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        pass(now, journal);
        if (scaler.consolidationDue(now) && scaler.planConsolidation(now)) {
            pass(now, journal);
        }
    }

    private void pass(Instant now, Consumer<Decision> journal) {
        NodesPlan plan = scaler.pass(world.cloud().fleet(now), Priorities.ABSENT, true, now);
        plan.decisions().forEach(journal);
        for (GroupChange change : plan.changes()) {
            String group = change.group().id();
            switch (change) {
                case ScaleUpOrder grow -> world.cloud().grow(group, grow.nodes());
                case GroupChange.Discard discard ->
                    discard.instances().forEach(instance -> world.cloud().delete(group, instance));
                // Every order has its machine here, so there is none to give up.
                case GroupChange.Lower _ -> {}
            }
            scaler.answer(change, new ChangeResult.Done(), now).forEach(journal);
        }
        plan.softTaints().forEach(change -> change.apply(this, now));
        scaler.drains().all().stream()
                .sorted(Comparator.comparing(drain -> drain.node().name()))
                .forEach(drain -> advance(drain, now, journal));
    }

    /** A drain waits in seconds, so it runs at its own times up to the next step, or a long step would time it out. */
    private void advance(Drain drain, Instant now, Consumer<Decision> journal) {
        for (Instant next = now; next != null && next.isBefore(now.plus(step)); ) {
            Instant time = next;
            Drain.Progress progress = drain.step(this, () -> world.cloud().fleet(time), time);
            progress.decisions().forEach(journal);
            world.settle();
            surges.step(time, journal);
            world.settle();
            next = progress.next();
        }
    }

    @Override
    public Optional<Node> read(Node node) {
        return world.view().node(node.name());
    }

    @Override
    public List<Pod> podsOn(Node node) {
        return world.view().podsOn(node.name());
    }

    @Override
    public boolean edit(Node node, UnaryOperator<Node> change) {
        Optional<Node> changed =
                read(node).flatMap(before -> Optional.of(change.apply(before)).filter(after -> !after.equals(before)));
        changed.ifPresent(world::put);
        return changed.isPresent();
    }

    @Override
    public Optional<String> evict(Pod pod, Duration grace) {
        return world.evict(pod);
    }

    @Override
    public Optional<String> surge(Pod pod, SurgeMark mark) {
        world.surge(pod, mark, true);
        return Optional.empty();
    }

    @Override
    public Optional<String> refusalToEvict(Pod pod) {
        return world.refusalToEvict(pod);
    }

    @Override
    public ChangeResult delete(NodeGroup group, List<Instance> instances) {
        instances.forEach(instance -> world.cloud().delete(group.id(), instance));
        return new ChangeResult.Done();
    }
}
