package dev.trimtab.cli.flags;

import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.scaler.nodes.NodeController;
import dev.trimtab.scaler.nodes.NodesConfig;
import dev.trimtab.scaler.nodes.buffer.Buffers;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.health.HealthConfig;
import dev.trimtab.scaler.nodes.live.NodesLiveConfig;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ProviderContext;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Cluster Autoscaler's flags, with their names and defaults. */
@RegisterForReflection
@Command
public final class NodesFlags implements ScalerFlags {

    @Mixin
    ProviderFlags provider = new ProviderFlags();

    @Mixin
    NodeHealthFlags health = new NodeHealthFlags();

    @Mixin
    NodeLimitFlags limits = new NodeLimitFlags();

    @Mixin
    ScaleUpFlags up = new ScaleUpFlags();

    @Mixin
    ScaleDownFlags down = new ScaleDownFlags();

    @Mixin
    DrainFlags drain = new DrainFlags();

    @Option(
            names = "--scan-interval",
            defaultValue = "10s",
            description = "The longest that the node scaler goes without a pass.")
    Duration scanInterval;

    @Option(
            names = "--frequent-loops-enabled",
            defaultValue = "true",
            description = "A pod that cannot be scheduled starts a pass at once.")
    boolean frequentLoops;

    @Option(
            names = "--scale-up-from-zero",
            defaultValue = "true",
            description = "Scale also while no node of the cluster is ready.")
    boolean scaleUpFromZero;

    @Option(
            names = "--write-status-configmap",
            defaultValue = "true",
            description = "Keep the node scaler's status in a ConfigMap.")
    boolean writeStatus;

    @Option(
            names = "--status-config-map-name",
            paramLabel = "NAME",
            defaultValue = "cluster-autoscaler-status",
            description = "The name of that ConfigMap.")
    String statusName;

    @Option(
            names = "--emit-per-nodegroup-metrics",
            description = "Also export Cluster Autoscaler's series for each group.")
    boolean perGroupMetrics;

    @Option(
            names = "--consolidate",
            description = "Replace nodes by cheaper ones, and pack beyond the utilization threshold. Implies --surge.")
    boolean consolidate;

    @Option(
            names = "--capacity-buffer-controller-enabled",
            description = "Work out what each CapacityBuffer asks for, and write its status.")
    boolean bufferController;

    @Option(
            names = "--capacity-buffer-pod-injection-enabled",
            description = "Keep room on the nodes for CapacityBuffers. No placeholder pod runs.")
    boolean bufferRoom;

    public boolean consolidates() {
        return consolidate;
    }

    @Override
    public Scaler scaler() {
        return Scaler.NODES;
    }

    public String statusName() {
        return statusName;
    }

    @Override
    public UpstreamFlags upstream() {
        return ClusterAutoscalerFlags.NOT_IMPLEMENTED;
    }

    @Override
    public Optional<Function<ScalerContext, ScalerController>> controller(Map<String, Boolean> gates) {
        return checked().map(Supplier::get);
    }

    @Override
    public void check(Map<String, Boolean> gates) {
        var _ = checked();
    }

    private Optional<Supplier<Function<ScalerContext, ScalerController>>> checked() {
        if (!FlagChecks.isObjectName(statusName)) {
            throw new BadInput("--status-config-map-name: '" + statusName + "' is not a ConfigMap's name");
        }
        NodesConfig config = config("", PriceList.EMPTY);
        GroupOptions defaults = new GroupOptions(
                config.down().threshold(),
                config.down().gpuThreshold(),
                config.down().unneededTime(),
                config.down().unreadyTime(),
                config.health().provisionTime(),
                config.health().startupTime(),
                config.down().ignoreDaemonSets(),
                false);
        return provider.checked(defaults, config.health().doubt()).map(credentials -> () -> {
            NodesLiveConfig live = new NodesLiveConfig(
                    config(Objects.requireNonNullElse(System.getenv("HOSTNAME"), "")),
                    writeStatus ? statusName : null,
                    perGroupMetrics,
                    frequentLoops);
            Function<ProviderContext, CloudProvider> start = credentials.get();
            return context -> new NodeController(context, live, start);
        });
    }

    /** Checks the flags. The host is the name of the pod that this process runs in, whose node is never drained. */
    public NodesConfig config(String host) {
        return config(host, prices());
    }

    public PriceList prices() {
        return provider.prices();
    }

    private NodesConfig config(String host, PriceList list) {
        HealthConfig healthConfig = health.config(provider.usualDoubt());
        ScaleUpConfig upConfig = up.config(list, limits.maximums(), healthConfig.startupTaints());
        return new NodesConfig(
                FlagChecks.atLeast("--scan-interval", scanInterval, Duration.ofMillis(100)),
                scaleUpFromZero,
                consolidate,
                new Buffers.Config(bufferController, bufferRoom),
                healthConfig,
                upConfig,
                down.config(limits.minimums()),
                drain.keep.rules(drain.tolerance, upConfig.expendablePriorityCutoff(), host),
                drain.config(healthConfig.doubt()));
    }
}
