package dev.trimtab.nodes;

import com.google.common.base.Suppliers;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.coordination.NodeShapes;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Node;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.down.KeepReason;
import dev.trimtab.nodes.down.Relocation;
import dev.trimtab.nodes.down.ScaleDown;
import dev.trimtab.nodes.down.SoftTaints;
import dev.trimtab.nodes.drain.Drain;
import dev.trimtab.nodes.drain.DrainContext;
import dev.trimtab.nodes.drain.DrainOutcomes;
import dev.trimtab.nodes.drain.DrainRules;
import dev.trimtab.nodes.drain.Drains;
import dev.trimtab.nodes.fit.storage.Storage;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.health.Activity;
import dev.trimtab.nodes.health.ClusterState;
import dev.trimtab.nodes.health.Fleet;
import dev.trimtab.nodes.health.GroupChange;
import dev.trimtab.nodes.health.GroupState;
import dev.trimtab.nodes.health.Health;
import dev.trimtab.nodes.health.HealthReason;
import dev.trimtab.nodes.health.Order;
import dev.trimtab.nodes.health.Repairs;
import dev.trimtab.nodes.up.ExpectedPodLimits;
import dev.trimtab.nodes.up.Priorities;
import dev.trimtab.nodes.up.ScaleUpInput;
import dev.trimtab.nodes.up.ScaleUpOrder;
import dev.trimtab.nodes.up.ScaleUpPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The node scaler's brain. Its caller reads the provider, calls {@link #pass}, and carries out the plan: it sends each
 * change and reports the answer, and steps each drain until it is over.
 */
public final class NodeScaler {
    private final NodesConfig config;
    private final ClusterView view;
    private final Coordination coordination;
    private final Activity activity = new Activity();
    private final Health health;
    private final Repairs repairs;
    private final Ordering ordering;
    private final DrainContext shared;
    private final Drains drains;
    private final ScaleDown scaleDown;
    private final SoftTaints softTaints;

    public NodeScaler(
            NodesConfig config, ClusterView view, Storage storage, Coordination coordination, RandomGenerator random) {
        this.config = config;
        this.view = view;
        this.coordination = coordination;
        health = new Health(config.health());
        repairs = new Repairs(config.health());
        ordering = new Ordering(config.up(), view, storage, coordination, random);
        shared = new DrainContext(
                view,
                config.drain(),
                new DrainRules(view, config.drainRules()),
                coordination.disruptions(),
                coordination.brakes(),
                activity,
                new DrainOutcomes(view, coordination.outcomes(), config.down().delayAfterFailure()));
        drains = new Drains(shared);
        scaleDown = new ScaleDown(config.down(), shared);
        softTaints = new SoftTaints(config.down().softTaintsPerInterval(), config.scanInterval());
    }

    /** The shapes of the latest plan, for {@link Coordination#provideNodeShapes}. */
    public NodeShapes shapes() {
        return ordering::shapes;
    }

    public Drains drains() {
        return drains;
    }

    /** Takes over the orders that an earlier leader stored. Call it before the first pass. */
    public synchronized void inherit(List<Order> orders) {
        for (Order order : orders) {
            health.inherit(order);
            activity.note(Activity.Kind.ADD, order.group(), order.placed());
        }
    }

    /** One pass. Unless it is acting, the plan holds the same Decisions and nothing to carry out. */
    public synchronized Plan pass(Fleet fleet, Priorities priorities, boolean acting, Instant now) {
        List<Decision> decisions = new ArrayList<>();
        List<Node> nodes = view.nodes().all();
        List<Drain> started = new ArrayList<>(acting ? drains.adopt(nodes, fleet) : List.of());
        shared.outcomes().judgeMoves(now);
        Drains.UnderWay underWay = drains.underWay(fleet);
        ClusterState cluster = health.assess(nodes, fleet, underWay.dying(), now, decisions::add);
        cluster.groups().forEach(group -> decisions.add(group.describe(now)));
        Decision overall = cluster.describe(config.scaleUpFromZero(), now);
        decisions.add(overall);

        List<GroupChange> changes = new ArrayList<>();
        int unschedulable =
                (int) view.unboundPods().stream().filter(Pod::unschedulable).count();
        ScaleDown.Result down;
        if (overall.reason() == HealthReason.CLUSTER_HEALTHY) {
            ExpectedPodLimits.Limited expected = ordering.expectedPods(now);
            decisions.addAll(expected.decisions());
            ScaleUpInput input = ordering.input(cluster, underWay.outgoing(), expected.pods(), priorities, now);
            Supplier<ScaleUpPlan> up = Suppliers.memoize(() -> ordering.plan(input, now));
            if (ordering.needsPlan(input)) {
                changes.addAll(order(up.get(), cluster, acting, now, decisions));
            } else {
                decisions.addAll(ordering.refresh(input, now));
            }
            changes.addAll(repair(cluster, underWay, changes, now, decisions));
            boolean resizing = (acting && !changes.isEmpty())
                    || cluster.groups().stream().anyMatch(group -> Ordering.justChanged(group, now));
            Relocation relocation = new Relocation(
                    () -> up.get().snapshot(), cluster, underWay, shared, coordination.replacementSizes());
            down = scaleDown.evaluate(cluster, underWay, relocation, resizing, acting, now);
        } else {
            down = scaleDown.keepAll(cluster, underWay, KeepReason.CLUSTER_UNHEALTHY, overall.message(), now);
            drains.all().forEach(drain -> drain.callOff(overall.message()));
        }
        decisions.addAll(down.decisions());

        Plan.Status status = new Plan.Status(cluster, down.unneeded(), down.inCooldown(), unschedulable);
        if (!acting) {
            return new Plan(decisions, List.of(), List.of(), List.of(), status);
        }
        changes.forEach(change -> health.begin(change, now));
        down.removals().forEach(together -> started.addAll(drains.start(together)));
        return new Plan(decisions, changes, started, softTaints(cluster, down, now), status);
    }

    /** Takes the provider's answer to a change. The provider should be read again after it. */
    public synchronized List<Decision> answer(GroupChange change, ChangeResult result, Instant now) {
        List<Decision> decisions = new ArrayList<>();
        health.answer(change, result, now).ifPresent(decisions::add);
        if (change instanceof GroupChange.Grow grow) {
            List<Decision> aboutPods = ordering.answered(change.group().id());
            int granted = grow.granted(result);
            if (granted > 0) {
                activity.note(Activity.Kind.ADD, change.group().id(), now);
            }
            if (granted == grow.by()) {
                decisions.addAll(aboutPods);
            }
        }
        return decisions;
    }

    /** Another program scales the nodes for now: drains are rolled back, and clocks will start again. */
    public synchronized void standDown(String why) {
        scaleDown.resetClocks();
        drains.all().forEach(drain -> drain.callOff(why));
    }

    /** An order for a group whose last change has not settled is left to a later pass, which will know its true size. */
    private List<GroupChange> order(
            ScaleUpPlan plan, ClusterState cluster, boolean acting, Instant now, List<Decision> decisions) {
        decisions.addAll(plan.decisions());
        if (plan.maxNodesTotalReached()) {
            String message = "Max total nodes in cluster reached: "
                    + config.up().limits().nodes();
            decisions.add(Decision.hold(
                            now,
                            Scaler.NODES,
                            Decision.wholeScaler(Scaler.NODES),
                            HealthReason.MAX_NODES_TOTAL_REACHED,
                            message)
                    .onTopic("limits")
                    .asWarning());
        }
        List<GroupChange> changes = new ArrayList<>();
        for (ScaleUpOrder order : plan.orders()) {
            GroupState group = cluster.group(order.group().id());
            if (group.changingSince() == null) {
                decisions.add(Ordering.announce(order, now));
                if (acting) {
                    changes.add(ordering.place(order, group, now));
                } else {
                    decisions.addAll(order.decisions());
                }
            }
        }
        return changes;
    }

    private List<GroupChange> repair(
            ClusterState cluster,
            Drains.UnderWay underWay,
            List<GroupChange> orders,
            Instant now,
            List<Decision> decisions) {
        if (coordination.brakes().engaged().isPresent()) {
            return List.of();
        }
        List<Repairs.Repair> found = cluster.groups().stream()
                .filter(group ->
                        orders.stream().noneMatch(order -> order.group().id().equals(group.id())))
                .flatMap(group -> repairs.of(group, cluster.nodes(), underWay.leaving(group.id()), now).stream())
                .toList();
        found.forEach(repair -> decisions.add(repair.decision()));
        return found.stream()
                .flatMap(repair -> Stream.ofNullable(repair.change()))
                .toList();
    }

    private List<SoftTaints.Change> softTaints(ClusterState cluster, ScaleDown.Result down, Instant now) {
        List<Node> managed = cluster.nodes().stream()
                .filter(node ->
                        cluster.groupOf(node) != null && drains.of(node.name()).isEmpty())
                .toList();
        return softTaints.changes(
                managed, coordination.brakes().engaged().isPresent() ? Set.of() : down.unneeded(), now);
    }
}
