package dev.trimtab.scaler.nodes;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.pipeline.Pace;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.threads.Pulse;
import dev.trimtab.scaler.nodes.live.NodePasses;
import dev.trimtab.scaler.nodes.live.NodeWatches;
import dev.trimtab.scaler.nodes.live.NodesLiveConfig;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ProviderContext;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One pipeline reads the provider, one decides, one plans consolidations, and one steps the drains. Every replica watches the cluster; only the leader talks to the provider. */
public final class NodeController implements ScalerController {
    private static final Pace PACE = Pace.debounced(Duration.ofMillis(100), Duration.ofSeconds(1));

    /** Far more than a plan for the largest cluster takes, also with a small share of a core. */
    private static final Duration LONGEST_PASS = Duration.ofMinutes(5);

    private final ScalerContext context;
    private final NodesLiveConfig config;
    private final Function<ProviderContext, CloudProvider> connect;
    private final NodeWatches watches;
    private volatile @Nullable NodePasses leading;

    public NodeController(
            ScalerContext context, NodesLiveConfig config, Function<ProviderContext, CloudProvider> connect) {
        this.context = context;
        this.config = config;
        this.connect = connect;
        this.watches = new NodeWatches(
                context.cluster(),
                config,
                context.config().namespace(),
                context.incumbents().get());
    }

    @Override
    public void lead() {
        Pipelines pipelines = context.pipelines();
        Duration scanInterval = config.scaler().scanInterval();
        CloudProvider provider = connect.apply(new ProviderContext(
                context.cluster().api(),
                () -> context.platform().vertx(),
                context.writes(),
                Executors.newSingleThreadExecutor(
                        Thread.ofPlatform().daemon().name("provider").factory()),
                context.clock()));
        NodePasses passes = new NodePasses(context, config, watches, provider);
        leading = passes;

        passes.drainsDue()
                .plug(pipelines.debounce(Pace.AT_ONCE))
                .plug(pipelines
                        .passes(Scaler.NODES, "drainer")
                        .stuckAfter(Pulse.LONG)
                        .atOnce(2 * config.scaler().down().parallelism() + 2, passes::drain))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());

        if (config.scaler().consolidate()) {
            passes.consolidationDue()
                    .plug(pipelines.debounce(Pace.AT_ONCE))
                    .plug(pipelines
                            .passes(Scaler.NODES, "consolidation planner")
                            .stuckAfter(LONGEST_PASS)
                            .atOnce(1, passes::consolidate))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }

        Pipelines.merge(ofCluster(watches.newlyWaitingPods()), ofCluster(watches.readiness()), passes.planDue())
                .plug(pipelines.debounce(
                        PACE.restingAfterFloods(scanInterval.dividedBy(2)).atLeastEvery(scanInterval)))
                .plug(pipelines
                        .passes(Scaler.NODES, "node scaler")
                        .needing(watches, passes.groups())
                        .stuckAfter(LONGEST_PASS)
                        .atOnce(1, passes::plan))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());

        Pipelines.merge(
                        ofCluster(provider.changes()),
                        ofCluster(watches.membership()),
                        passes.readingDue(),
                        Multi.createFrom().item(NodePasses.CLUSTER))
                .plug(pipelines.debounce(PACE.atLeastEvery(scanInterval)))
                .plug(pipelines
                        .passes(Scaler.NODES, "node group reader")
                        .needing(context.cluster().nodes(), provider)
                        .stuckAfter(Pulse.LONG)
                        .atOnce(1, passes::read))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    @Override
    public void stop() {
        Optional.ofNullable(leading).ifPresent(NodePasses::stop);
    }

    private static Multi<String> ofCluster(Multi<?> events) {
        return events.map(_ -> NodePasses.CLUSTER);
    }
}
