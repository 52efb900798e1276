package dev.trimtab.cli;

import dev.trimtab.cli.flags.CoreFlags;
import dev.trimtab.cli.flags.HorizontalFlags;
import dev.trimtab.cli.flags.NodesFlags;
import dev.trimtab.cli.flags.PredictiveFlags;
import dev.trimtab.cli.flags.PrometheusFlags;
import dev.trimtab.cli.flags.ResizerFlags;
import dev.trimtab.cli.flags.ScalerFlags;
import dev.trimtab.cli.flags.UpstreamFlags;
import dev.trimtab.cli.flags.VerticalFlags;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.context.CoreConfig;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.incumbent.Heartbeat;
import dev.trimtab.platform.incumbent.Incumbents;
import dev.trimtab.runtime.Controller;
import dev.trimtab.runtime.Host;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The controller. */
@RegisterForReflection
@Command(
        name = "run",
        description = "Run the controller.",
        footer = "%nEach flag can also be set in the environment: --scan-interval as TRIMTAB_SCAN_INTERVAL.")
final class RunCommand implements Runnable, UpstreamFlags.Aware {
    @Mixin
    CommonOptions common = new CommonOptions();

    @Mixin
    CoreFlags core = new CoreFlags();

    @Mixin
    PrometheusFlags prometheus = new PrometheusFlags();

    @Mixin
    HorizontalFlags horizontal = new HorizontalFlags(prometheus);

    @Mixin
    VerticalFlags vertical = new VerticalFlags(prometheus);

    @Mixin
    NodesFlags nodes = new NodesFlags();

    @Mixin
    ResizerFlags resizer = new ResizerFlags();

    @Mixin
    PredictiveFlags predictive = new PredictiveFlags(prometheus);

    @Override
    public UpstreamFlags upstream() {
        return scalers().map(ScalerFlags::upstream).reduce(core.upstream(), UpstreamFlags::and);
    }

    @Override
    public void run() {
        CoreConfig config = core.config(nodes.consolidates());
        Map<Scaler, Function<ScalerContext, ScalerController>> controllers = new EnumMap<>(Scaler.class);
        if (core.runs(Scaler.VERTICAL) && !core.runs(Scaler.HORIZONTAL)) {
            controllers.put(Scaler.HORIZONTAL, HorizontalFlags.replicaTargetsOnly());
        }
        scalers()
                .filter(flags -> core.runs(flags.scaler()))
                .forEach(flags -> flags.controller(core.gates())
                        .ifPresent(controller -> controllers.put(flags.scaler(), controller)));
        PriceList prices = nodes.prices();
        Host.Settings settings = core.settings(common.verbose);
        Host.run(
                settings,
                platform -> Controller.run(
                        config, settings.cluster().inCluster(), incumbents(config), prices, controllers, platform));
    }

    private Incumbents.Config incumbents(CoreConfig config) {
        Key lease = vertical.upstreamLease();
        Set<Heartbeat.Source> heartbeats = new LinkedHashSet<>(Heartbeat.Source.USUAL);
        heartbeats.add(new Heartbeat.Source(UpstreamProgram.ADMISSION_CONTROLLER, Kind.LEASE, lease.name()));
        heartbeats.add(new Heartbeat.Source(UpstreamProgram.CLUSTER_AUTOSCALER, Kind.CONFIG_MAP, nodes.statusName()));
        heartbeats.removeIf(
                source -> !core.runs(Scaler.VERTICAL) && !(source.program().addsNodes() && core.runs(Scaler.NODES)));
        return new Incumbents.Config(
                heartbeats,
                Set.copyOf(List.of(config.namespace(), lease.namespace())),
                vertical.recommenderName(),
                Objects.requireNonNullElse(System.getenv("HOSTNAME"), ""));
    }

    /** Throws what {@link #run} would of the flags, and starts nothing. */
    void check() {
        var _ = core.config(nodes.consolidates());
        scalers().filter(flags -> core.runs(flags.scaler())).forEach(flags -> flags.check(core.gates()));
    }

    private Stream<ScalerFlags> scalers() {
        return Stream.of(horizontal, vertical, nodes, resizer, predictive);
    }
}
