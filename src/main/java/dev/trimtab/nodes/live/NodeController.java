package dev.trimtab.nodes.live;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Key;
import dev.trimtab.nodes.NodeScaler;
import dev.trimtab.nodes.NodesConfig;
import dev.trimtab.nodes.Plan;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.group.NodeGroup;
import dev.trimtab.nodes.health.GroupChange;
import dev.trimtab.nodes.provider.CloudProvider;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.pipeline.Pipeline;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.reporting.Journal;
import dev.trimtab.threads.Pulse;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;

/** The node scaler on a live cluster: one pipeline reads the provider, one decides, and one steps the drains. */
public final class NodeController {
    private static final Logger LOG = Logger.getLogger(NodeController.class);
    private static final String CLUSTER = "the cluster";
    private static final Duration IDLE = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** Far more than a plan for the largest cluster takes, also with a small share of a core. */
    private static final Duration LONGEST_PASS = Duration.ofMinutes(5);

    /** The shared parts that it works with. */
    public record Parts(
            String namespace,
            Writes writes,
            Journal journal,
            Pipelines pipelines,
            Coordination coordination,
            MeterRegistry metrics,
            InstantSource clock) {}

    private final Parts parts;
    private final NodeWatches watches;
    private final CloudProvider provider;
    private final NodeScaler scaler;
    private final FleetReader fleet;
    private final OrderLog orders;
    private final ProviderCalls calls;
    private final NodeWrites api;
    private final NodeMetrics metrics;
    private final NodeReports reports;
    private final DrainRunner runner;
    private final Chores softTaints;
    private final Pipeline<String> readings;
    private final Pipeline<String> passes;
    private final Pipeline<String> drains;

    /** Set when a change has been answered, so that the reading after it starts a pass even if it shows nothing new. */
    private final AtomicBoolean answered = new AtomicBoolean();

    private final AtomicInteger postponements = new AtomicInteger();
    private boolean inherited;

    public NodeController(LiveConfig config, NodeWatches watches, CloudProvider provider, Parts parts) {
        this.parts = parts;
        this.watches = watches;
        this.provider = provider;
        NodesConfig nodes = config.scaler();
        Cluster cluster = watches.cluster();
        Executor workers = parts.pipelines().workers();
        scaler = new NodeScaler(nodes, cluster.view(), watches.storage(), parts.coordination(), new Random());
        fleet = new FleetReader(provider, cluster.view(), nodes.scanInterval(), parts.clock());
        orders = new OrderLog(cluster.api(), parts.writes(), parts.namespace());
        api = new NodeWrites(cluster.api(), parts.writes(), this::delete);
        calls = new ProviderCalls(
                provider,
                orders,
                parts.coordination().brakes(),
                () -> parts.writes().refusal().or(watches::rival),
                api::nodes);

        metrics = new NodeMetrics(
                parts.metrics(), config.perGroupMetrics(), nodes.up().limits().nodes());
        Key status = config.statusConfigMap() == null ? null : new Key(parts.namespace(), config.statusConfigMap());
        reports = new NodeReports(parts.journal(), cluster.view(), metrics, parts.writes(), status, workers);
        runner = new DrainRunner(scaler.drains(), api, fleet, watches::rival, reports, parts.clock());
        softTaints = new Chores(workers);

        drains = parts.pipelines()
                .<String>of(Scaler.NODES, "drainer")
                .concurrency(2 * nodes.down().parallelism() + 2)
                .stuckAfter(Pulse.LONG)
                .start(this::drain);
        // It needs a reading, so it cannot run before the last line of this constructor has started one.
        passes = parts.pipelines()
                .<String>of(Scaler.NODES, "node scaler")
                .on(watches.newlyWaitingPods().map(_ -> CLUSTER))
                .on(watches.readiness().map(_ -> CLUSTER))
                .needs(List.of(watches, fleet))
                .debounce(IDLE, LONGEST_WAIT)
                .restAfterFloods(nodes.scanInterval().dividedBy(2))
                .stuckAfter(LONGEST_PASS)
                .atLeastEvery(nodes.scanInterval())
                .start(this::pass);
        readings = parts.pipelines()
                .<String>of(Scaler.NODES, "node group reader")
                .on(provider.changes().map(_ -> CLUSTER))
                .on(watches.membership().map(_ -> CLUSTER))
                .needs(List.of(cluster.nodes(), provider))
                .stuckAfter(Pulse.LONG)
                .debounce(IDLE, LONGEST_WAIT)
                .atLeastEvery(nodes.scanInterval())
                .start(this::read);
        parts.coordination().provideNodeShapes(scaler.shapes());
        parts.coordination().expectations().onChange(() -> passes.trigger(CLUSTER));
        readings.trigger(CLUSTER);
    }

    public void stop() {
        runner.stop(parts.pipelines().workers());
        reports.close();
        provider.close();
    }

    private Pass.Result read(String key, Instant now) {
        if (!inherited && !parts.journal().observing(Scaler.NODES)) {
            scaler.inherit(orders.read(now));
            inherited = true;
        }
        boolean awaited = answered.getAndSet(false);
        boolean changed = metrics.time(
                "cloudProviderRefresh", () -> fleet.read(parts.clock().instant()));
        boolean unread = fleet.waitingFor().isPresent();
        if (!unread) {
            orders.forgetFulfilled(fleet.current().groups());
        }
        if (unread || fleet.current().groups().stream().anyMatch(group -> group.problem() != null)) {
            metrics.error("cloudProviderError");
        }
        if (changed || awaited || unread) {
            passes.trigger(key);
        }
        return Pass.Result.NOTHING;
    }

    private Pass.Result pass(String key, Instant now) {
        LOG.debugf("Starting main loop for %s", key);
        Optional<String> rival = watches.rival().filter(_ -> !parts.journal().observing(Scaler.NODES));
        if (rival.isPresent()) {
            scaler.standDown(rival.get());
            Decision hold = Decision.hold(
                    now, Scaler.NODES, Decision.wholeScaler(Scaler.NODES), CommonReason.STANDING_DOWN, rival.get());
            reports.stoodDown(hold);
            return Pass.Result.of(hold);
        }
        Plan plan = decide(now);
        // Journalled first, so that it cannot replace what the drain goes on to say.
        parts.journal()
                .record(plan.decisions().stream()
                        .filter(decision -> decision.action() == Action.DRAIN)
                        .toList());
        plan.changes().forEach(change -> parts.pipelines().workers().execute(() -> send(change)));
        plan.drains().forEach(drain -> drains.trigger(drain.node().name()));
        plan.softTaints()
                .forEach(change -> softTaints.submit(
                        "The soft taint of Node " + change.node().name(), () -> change.apply(api, now)));
        reports.pass(plan, name -> scaler.drains().of(name).isPresent(), now);
        return Pass.Result.of(plan.decisions().stream()
                .filter(decision -> decision.action() != Action.DRAIN)
                .toList());
    }

    private Plan decide(Instant now) {
        try {
            return metrics.time(
                    "main",
                    () -> scaler.pass(
                            fleet.current(),
                            watches.priorities(),
                            parts.writes().refusal().isEmpty(),
                            now));
        } catch (RuntimeException e) {
            metrics.error("internalError");
            throw e;
        }
    }

    private Pass.Result drain(String node, Instant now) {
        Optional<Instant> next = runner.advance(node);
        if (next.isEmpty()) {
            passes.trigger(CLUSTER);
        }
        return next.map(Pass.Result.NOTHING::wakeAt).orElse(Pass.Result.GONE);
    }

    private void send(GroupChange change) {
        ChangeResult result = calls.send(change);
        pauseAfter(result);
        reports.record(scaler.answer(change, result, parts.clock().instant()));
        if (change instanceof GroupChange.Grow grow) {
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
        readings.trigger(CLUSTER);
    }
}
