package dev.trimtab.scaler.nodes;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.consolidation.Consolidation;
import dev.trimtab.scaler.nodes.consolidation.ConsolidationContext;
import dev.trimtab.scaler.nodes.consolidation.ConsolidationReport;
import dev.trimtab.scaler.nodes.consolidation.Survey;
import dev.trimtab.scaler.nodes.drain.Drain;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.drain.DrainOutcomes;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.drain.Drains;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import dev.trimtab.scaler.nodes.health.Activity;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.Health;
import dev.trimtab.scaler.nodes.health.HealthReason;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import dev.trimtab.scaler.nodes.health.Repairs;
import dev.trimtab.scaler.nodes.scaledown.KeepReason;
import dev.trimtab.scaler.nodes.scaledown.Relocation;
import dev.trimtab.scaler.nodes.scaledown.ScaleDown;
import dev.trimtab.scaler.nodes.scaledown.SoftTaints;
import dev.trimtab.scaler.nodes.scaleup.ExpectedPodLimits;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpInput;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Decides which groups grow and which nodes go. Its caller reads the provider, calls {@link #pass}, and carries out the plan: it sends each
 * change and reports the answer, and steps each drain until it is over.
 */
public final class NodeScaler {
    /** What one phase of a pass has decided. */
    private record Phase(List<Decision> decisions, List<GroupChange> changes) {
        static final Phase NOTHING = new Phase(List.of(), List.of());
    }

    /** The phases that follow the assessment of health. */
    private record Resizing(
            Phase scaleUp, Phase repair, ScaleDown.Result scaleDown, Phase consolidation, List<Removal> replaced) {}

    private final NodesConfig config;
    private final ClusterView view;
    private final Coordination coordination;
    private final Activity activity = new Activity();
    private final Health health;
    private final Repairs repairs;
    private final ScaleUpRequests requests;
    private final DrainContext shared;
    private final Drains drains;
    private final ScaleDown scaleDown;
    private final SoftTaints softTaints;
    private final Consolidation consolidation;

    public NodeScaler(
            NodesConfig config, ClusterView view, Storage storage, Coordination coordination, RandomGenerator random) {
        this.config = config;
        this.view = view;
        this.coordination = coordination;
        health = new Health(config.health(), view.devices());
        repairs = new Repairs(config.health());
        requests = new ScaleUpRequests(config.up(), view, storage, coordination, random);
        shared = new DrainContext(
                view,
                config.drain(),
                new DrainRules(view, config.drainRules(), coordination::maySurge),
                coordination.disruptions(),
                coordination.brakes(),
                activity,
                new DrainOutcomes(view, coordination.outcomes(), config.down().delayAfterFailure()));
        drains = new Drains(shared);
        scaleDown = new ScaleDown(config.down(), shared);
        softTaints = new SoftTaints(config.down().softTaintsPerInterval(), config.scanInterval());
        consolidation = new Consolidation(
                new ConsolidationContext(
                        config.down(),
                        config.up().prices(),
                        shared,
                        storage,
                        coordination.replacementSizes(),
                        coordination.outcomes()),
                config.scanInterval());
    }

    /** The shapes of the latest plan, for {@link Coordination#provideNodeShapes}. */
    public NodeShapes shapes() {
        return requests::shapes;
    }

    public Drains drains() {
        return drains;
    }

    /** Takes over the orders that an earlier leader stored. Call it before the first pass. */
    public synchronized void inherit(List<StoredOrder> orders) {
        for (StoredOrder order : orders) {
            health.inherit(order);
            activity.note(Activity.Kind.ADD, order.group(), order.placed());
        }
    }

    /** One pass. Unless it is acting, the plan holds the same Decisions and nothing to carry out. */
    public synchronized NodesPlan pass(ProviderReading fleet, Priorities priorities, boolean acting, Instant now) {
        List<Node> nodes = view.nodes().all();
        List<Drain> adopted = acting ? drains.adopt(nodes, fleet) : List.of();
        shared.outcomes().judgeMoves(now);
        Drains.UnderWay underWay = drains.underWay(fleet);

        List<Decision> aboutHealth = new ArrayList<>();
        ClusterState cluster = health.assess(nodes, fleet, underWay.dying(), now, aboutHealth::add);
        cluster.groups().forEach(group -> aboutHealth.add(group.describe(now)));
        Decision overall = cluster.describe(config.scaleUpFromZero(), now);

        Resizing resizing = overall.reason() == HealthReason.CLUSTER_HEALTHY
                ? resize(cluster, underWay, priorities, acting, now)
                : holdEverything(cluster, underWay, overall.message(), now);

        ScaleDown.Result down = resizing.scaleDown();
        List<Decision> decisions = Stream.of(
                        aboutHealth,
                        List.of(overall),
                        resizing.scaleUp().decisions(),
                        resizing.repair().decisions(),
                        down.decisions(),
                        resizing.consolidation().decisions(),
                        prices(cluster, now))
                .flatMap(List::stream)
                .toList();
        NodesPlan.Status status = new NodesPlan.Status(cluster, down.unneeded(), down.inCooldown(), (int)
                view.unboundPods().stream().filter(Pod::unschedulable).count());
        return acting
                ? new NodesPlan(
                        decisions,
                        begin(resizing, now),
                        startDrains(adopted, resizing),
                        softTaints(cluster, down, now),
                        status)
                : new NodesPlan(decisions, List.of(), List.of(), List.of(), status);
    }

    /** Whether {@link #planConsolidation} has something to do. Ask after each pass. */
    public boolean consolidationDue(Instant now) {
        return consolidation.due(now);
    }

    /** Runs beside the passes, and holds none of them up. Returns whether it has something for the next. */
    public boolean planConsolidation(Instant now) {
        return consolidation.plan(now);
    }

    /** Takes the provider's answer to a change. The provider should be read again after it. */
    public synchronized List<Decision> answer(GroupChange change, ChangeResult result, Instant now) {
        List<Decision> decisions = new ArrayList<>();
        health.answer(change, result, now).ifPresent(decisions::add);
        if (change instanceof ScaleUpOrder grow) {

            int granted = grow.granted(result);
            if (granted > 0 && !grow.replacement()) {
                activity.note(Activity.Kind.ADD, change.group().id(), now);
            }
            if (granted == grow.nodes()) {
                decisions.addAll(grow.decisions());
            }
        }
        return decisions;
    }

    /** Another program scales the nodes for now: drains are rolled back, and clocks will start again. */
    public synchronized void standDown(String why) {
        scaleDown.resetClocks();
        consolidation.suspend();
        drains.all().forEach(drain -> drain.callOff(why));
    }

    private Resizing resize(
            ClusterState cluster, Drains.UnderWay underWay, Priorities priorities, boolean acting, Instant now) {
        ExpectedPodLimits.Limited expected = requests.expectedPods(now);
        ScaleUpInput input = requests.input(cluster, underWay.outgoing(), expected.pods(), priorities, now);
        Supplier<ScaleUpPlan> plan = Suppliers.memoize(() -> requests.plan(input, now));

        Phase up = requests.needsPlan(input)
                ? order(plan.get(), cluster, acting, now)
                : new Phase(requests.refresh(input, now), List.of());
        Phase repair = coordination.brakes().engaged().isPresent()
                ? Phase.NOTHING
                : repair(cluster, underWay, up.changes(), now);
        boolean changing =
                (acting && !(up.changes().isEmpty() && repair.changes().isEmpty()))
                        || cluster.groups().stream().anyMatch(group -> ScaleUpRequests.justChanged(group, now));
        Relocation relocation =
                new Relocation(() -> plan.get().snapshot(), cluster, underWay, shared, coordination.replacementSizes());
        ScaleDown.Result down = scaleDown.evaluate(
                cluster,
                underWay,
                relocation,
                config.consolidate() ? consolidation.newNodes(cluster) : Set.of(),
                changing,
                acting,
                now);
        Consolidation.Step move = Consolidation.Step.NOTHING;
        if (config.consolidate()
                && config.down().enabled()
                && coordination.brakes().engaged().isEmpty()) {
            Survey survey = new Survey(cluster, underWay, down.unneeded(), requests.offers(), expected.pods());
            move = consolidation.step(
                    survey,
                    changing || (acting && !down.removals().isEmpty()),
                    acting,
                    nodes -> requests.refusal(input, nodes, now),
                    now);
        } else {
            consolidation.suspend();
        }

        return new Resizing(
                new Phase(
                        Stream.concat(expected.decisions().stream(), up.decisions().stream())
                                .toList(),
                        up.changes()),
                repair,
                down,
                replace(move, cluster, now),
                move.removals());
    }

    private static Phase replace(Consolidation.Step move, ClusterState cluster, Instant now) {
        List<ScaleUpOrder> orders = move.added().entrySet().stream()
                .map(added -> new ScaleUpOrder(
                        cluster.group(added.getKey()).group(),
                        added.getValue(),
                        move.why(),
                        List.of(),
                        List.of(),
                        true,
                        now))
                .toList();
        return new Phase(
                Stream.concat(
                                move.decisions().stream(),
                                orders.stream().map(order -> ScaleUpRequests.announce(order, now)))
                        .toList(),
                List.copyOf(orders));
    }

    private List<Decision> prices(ClusterState cluster, Instant now) {
        return requests.offers().stream()
                .filter(_ -> config.usesPrices())
                .flatMap(offer -> cluster.groups().stream()
                        .filter(group -> group.id().equals(offer.group()))
                        .map(group ->
                                ConsolidationReport.price(offer, group.group().prices(), now)))
                .toList();
    }

    private Resizing holdEverything(ClusterState cluster, Drains.UnderWay underWay, String why, Instant now) {
        ScaleDown.Result down = scaleDown.keepAll(cluster, underWay, KeepReason.CLUSTER_UNHEALTHY, why, now);
        drains.all().forEach(drain -> drain.callOff(why));
        consolidation.suspend();
        return new Resizing(Phase.NOTHING, Phase.NOTHING, down, Phase.NOTHING, List.of());
    }

    /** An order for a group whose last change has not settled is left to a later pass, which will know its true size. */
    private Phase order(ScaleUpPlan plan, ClusterState cluster, boolean acting, Instant now) {
        List<Decision> decisions = new ArrayList<>(plan.decisions());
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
        List<ScaleUpOrder> orders = plan.orders().stream()
                .filter(order -> cluster.group(order.group().id()).changingSince() == null)
                .toList();
        for (ScaleUpOrder order : orders) {
            decisions.add(ScaleUpRequests.announce(order, now));
            // What is said of the pods otherwise waits for the provider's answer.
            decisions.addAll(acting ? List.of() : order.decisions());
        }
        return new Phase(decisions, acting ? List.copyOf(orders) : List.of());
    }

    private Phase repair(ClusterState cluster, Drains.UnderWay underWay, List<GroupChange> orders, Instant now) {
        List<Repairs.Repair> found = cluster.groups().stream()
                .filter(group ->
                        orders.stream().noneMatch(order -> order.group().id().equals(group.id())))
                .flatMap(group -> repairs.of(group, cluster.nodes(), underWay.leaving(group.id()), now).stream())
                .toList();
        return new Phase(
                found.stream().map(Repairs.Repair::decision).toList(),
                found.stream()
                        .flatMap(repair -> Stream.ofNullable(repair.change()))
                        .toList());
    }

    /** Notes the changes as under way, and returns them. */
    private List<GroupChange> begin(Resizing resizing, Instant now) {
        List<GroupChange> changes = Stream.of(resizing.scaleUp(), resizing.repair(), resizing.consolidation())
                .flatMap(phase -> phase.changes().stream())
                .toList();
        for (GroupChange change : changes) {
            health.begin(change, now);
            if (change instanceof ScaleUpOrder order) {
                requests.placed(order);
            }
        }
        return changes;
    }

    private List<Drain> startDrains(List<Drain> adopted, Resizing resizing) {
        List<List<Removal>> removals = Stream.concat(
                        resizing.scaleDown().removals().stream(),
                        resizing.replaced().stream().map(List::of))
                .toList();
        consolidation.drainsBegun(removals.stream().flatMap(List::stream));
        return Stream.concat(adopted.stream(), removals.stream().flatMap(together -> drains.start(together).stream()))
                .toList();
    }

    private List<SoftTaints.Change> softTaints(ClusterState cluster, ScaleDown.Result down, Instant now) {
        List<Node> managed = cluster.nodes().stream()
                .filter(node ->
                        cluster.groupOf(node) != null && drains.of(node.name()).isEmpty())
                .toList();
        return softTaints.changes(
                managed,
                coordination.brakes().engaged().isPresent()
                        ? Set.of()
                        : Sets.union(
                                down.unneeded(), config.consolidate() ? consolidation.oldNodes(cluster) : Set.of()),
                now);
    }
}
