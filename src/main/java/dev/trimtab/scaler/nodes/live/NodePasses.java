package dev.trimtab.scaler.nodes.live;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.scaler.nodes.NodeScaler;
import dev.trimtab.scaler.nodes.NodesConfig;
import dev.trimtab.scaler.nodes.NodesPlan;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;

/** The passes of the node scaler's pipelines, which gather its inputs and carry out its plans. */
public final class NodePasses {
    /** The only key of the reader and of the planner. */
    public static final String CLUSTER = "the cluster";

    private static final Logger LOG = Logger.getLogger(NodePasses.class);

    private final ScalerContext context;
    private final NodeWatches watches;
    private final CloudProvider provider;
    private final NodeScaler scaler;
    private final NodeGroupReader groups;
    private final OrderLog orders;
    private final ProviderCalls calls;
    private final NodeWrites api;
    private final NodeMetrics metrics;
    private final NodeReports reports;
    private final DrainRunner runner;
    private final BackgroundWrites softTaints;
    private final Optional<BufferPass> buffers;
    private final Broadcast<String> readingDue = new Broadcast<>();
    private final Broadcast<String> planDue = new Broadcast<>();
    private final Broadcast<String> consolidationDue = new Broadcast<>();
    private final Broadcast<String> drainsDue = new Broadcast<>();

    /** Set when a change has been answered, so that the reading after it starts a pass even if it shows nothing new. */
    private final AtomicBoolean answered = new AtomicBoolean();

    private final AtomicInteger postponements = new AtomicInteger();
    private boolean inherited;

    public NodePasses(ScalerContext context, NodesLiveConfig config, NodeWatches watches, CloudProvider provider) {
        this.context = context;
        this.watches = watches;
        this.provider = provider;
        NodesConfig nodes = config.scaler();
        Cluster cluster = context.cluster();
        String namespace = context.config().namespace();
        Executor workers = context.pipelines().workers();
        scaler = new NodeScaler(nodes, cluster.view(), watches.storage(), context.coordination(), new Random());
        groups = new NodeGroupReader(provider, cluster.view(), nodes.scanInterval(), context.clock());
        orders = new OrderLog(cluster.api(), context.writes(), namespace);
        api = new NodeWrites(cluster.api(), context.writes(), this::delete);
        calls = new ProviderCalls(
                provider,
                orders,
                context.coordination().brakes(),
                () -> context.writes().refusal().or(watches::rival),
                api::nodes);
        metrics = new NodeMetrics(
                context.metrics(), config.perGroupMetrics(), nodes.up().limits().nodes());
        Key status = config.statusConfigMap() == null ? null : new Key(namespace, config.statusConfigMap());
        reports = new NodeReports(context.journal(), cluster.view(), metrics, context.writes(), status, workers);
        runner = new DrainRunner(scaler.drains(), api, groups, watches::rival, reports, context.clock());
        softTaints = new BackgroundWrites(workers);
        buffers = watches.buffers()
                .map(watch -> new BufferPass(context, nodes.buffers(), watch, () -> planDue.send(CLUSTER)));
        context.coordination().provideNodeShapes(scaler.shapes());
        context.coordination()
                .provideGroupMembers(node -> groups.waitingFor().isPresent()
                        ? Optional.empty()
                        : NodeGroup.pricing(
                                groups.current().groups(), node, nodes.up().prices()));
        context.coordination().expectations().onChange(() -> planDue.send(CLUSTER));
    }

    /** Ready once the provider has been read. */
    public Source groups() {
        return groups;
    }

    public Multi<String> readingDue() {
        return readingDue.stream();
    }

    public Multi<String> planDue() {
        return planDue.stream();
    }

    public Multi<String> consolidationDue() {
        return consolidationDue.stream();
    }

    /** By the name of the node. */
    public Multi<String> drainsDue() {
        return drainsDue.stream();
    }

    public void stop() {
        runner.stop(context.pipelines().workers());
        reports.close();
        provider.close();
    }

    public Pass.Result read(String key, Instant now) {
        if (!inherited && !context.journal().observing(Scaler.NODES)) {
            scaler.inherit(orders.read(now));
            inherited = true;
        }
        boolean awaited = answered.getAndSet(false);
        boolean changed = metrics.time(
                "cloudProviderRefresh", () -> groups.read(context.clock().instant()));
        boolean unread = groups.waitingFor().isPresent();
        if (!unread) {
            orders.forgetFulfilled(groups.current().groups());
        }
        if (unread || groups.current().groups().stream().anyMatch(group -> group.problem() != null)) {
            metrics.error("cloudProviderError");
        }
        if (changed || awaited || unread) {
            planDue.send(key);
        }
        return Pass.Result.NOTHING;
    }

    public Pass.Result plan(String key, Instant now) {
        LOG.debugf("Starting main loop for %s", key);
        Optional<String> rival = watches.rival().filter(_ -> !context.journal().observing(Scaler.NODES));
        if (rival.isPresent()) {
            scaler.standDown(rival.get());
            Decision hold = Decision.hold(
                    now, Scaler.NODES, Decision.wholeScaler(Scaler.NODES), CommonReason.STANDING_DOWN, rival.get());
            reports.stoodDown(hold);
            return Pass.Result.of(hold);
        }
        buffers.ifPresent(pass -> context.journal().record(pass.run(now)));
        NodesPlan plan = decide(now);
        // Journalled first, so that it cannot replace what the drain goes on to say.
        context.journal()
                .record(plan.decisions().stream()
                        .filter(decision -> decision.action() == Action.DRAIN)
                        .toList());
        plan.changes().forEach(change -> context.pipelines().workers().execute(() -> send(change)));
        plan.drains().forEach(drain -> drainsDue.send(drain.node().name()));
        plan.softTaints()
                .forEach(change -> softTaints.submit(
                        "The soft taint of Node " + change.node().name(), () -> change.apply(api, now)));
        if (scaler.consolidationDue(now)) {
            consolidationDue.send(CLUSTER);
        }
        reports.pass(plan, name -> scaler.drains().of(name).isPresent(), now);
        return Pass.Result.of(plan.decisions().stream()
                .filter(decision -> decision.action() != Action.DRAIN)
                .toList());
    }

    public Pass.Result consolidate(String key, Instant now) {
        if (metrics.time("consolidation", () -> scaler.planConsolidation(now))) {
            planDue.send(key);
        }
        return Pass.Result.NOTHING;
    }

    public Pass.Result drain(String node, Instant now) {
        Optional<Instant> next = runner.advance(node);
        if (next.isEmpty()) {
            planDue.send(CLUSTER);
        }
        return next.map(Pass.Result.NOTHING::wakeAt).orElse(Pass.Result.GONE);
    }

    private NodesPlan decide(Instant now) {
        try {
            return metrics.time(
                    "main",
                    () -> scaler.pass(
                            groups.current(),
                            watches.priorities(),
                            context.writes().refusal().isEmpty(),
                            now));
        } catch (RuntimeException e) {
            metrics.error("internalError");
            throw e;
        }
    }

    private void send(GroupChange change) {
        ChangeResult result = calls.send(change);
        pauseAfter(result);
        reports.record(scaler.answer(change, result, context.clock().instant()));
        if (change instanceof ScaleUpOrder grow) {
            metrics.scaledUp(grow.granted(result));
        }
        readAgain();
    }

    /** Until its answer is in, a group takes no other change. So this paces the tries while the API server fails. */
    private void pauseAfter(ChangeResult result) {
        if (result instanceof ChangeResult.Postponed) {
            Uninterruptibles.sleepUninterruptibly(
                    Duration.ofMillis(250L << Math.min(5, postponements.getAndIncrement())));
        } else {
            postponements.set(0);
        }
    }

    private ChangeResult delete(NodeGroup group, List<Instance> instances) {
        ChangeResult result = calls.delete(group, instances);
        readAgain();
        return result;
    }

    private void readAgain() {
        answered.set(true);
        readingDue.send(CLUSTER);
    }
}
