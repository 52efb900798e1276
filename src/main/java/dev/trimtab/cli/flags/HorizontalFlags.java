package dev.trimtab.cli.flags;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.scaler.horizontal.HorizontalController;
import dev.trimtab.scaler.horizontal.live.Queries;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The HPA controller's flags, and ours for the horizontal scaler. */
@RegisterForReflection
@Command
public final class HorizontalFlags implements ScalerFlags {
    private static final String PREFIX = "--horizontal-pod-autoscaler-";
    private static final String SYNCS = "--concurrent-horizontal-pod-autoscaler-syncs";

    @Option(
            names = "--own-hpas",
            description = "Act on autoscaling/v2 HPAs too, where the cluster's own HPA controller is off.")
    boolean ownHpas;

    @Option(
            names = PREFIX + "sync-period",
            defaultValue = "15s",
            description = "The least time between two rescales of a target, and between two reads of an adapter.")
    Duration syncPeriod;

    @Option(
            names = PREFIX + "tolerance",
            paramLabel = "RATIO",
            defaultValue = "0.1",
            description = "How far a metric may be from its target with no rescale.")
    double tolerance;

    @Option(
            names = PREFIX + "downscale-stabilization",
            defaultValue = "5m",
            description = "How long a higher recommendation holds back scale-down.")
    Duration downscaleStabilization;

    @Option(
            names = PREFIX + "cpu-initialization-period",
            defaultValue = "5m",
            description = "How long after its start a pod's CPU counts only once it is Ready.")
    Duration cpuInitializationPeriod;

    @Option(
            names = PREFIX + "initial-readiness-delay",
            defaultValue = "30s",
            description = "A pod that has been unready since this soon after its start has never been ready.")
    Duration initialReadinessDelay;

    @Option(
            names = SYNCS,
            paramLabel = "N",
            defaultValue = "5",
            description = "Autoscalers that are evaluated at once.")
    int concurrency;

    @Option(
            names = "--horizontal-max-sample-age",
            defaultValue = "5m",
            description = "An older sample may add replicas, but not remove any.")
    Duration maxSampleAge;

    @Option(
            names = "--horizontal-strict-compatibility",
            description =
                    "Measure every pod that a target's selector matches, as upstream does, and not only the target's own.")
    boolean strict;

    @Option(
            names = Queries.FLAG,
            split = ",",
            paramLabel = "NAME",
            description = "Where scalers may give their own PromQL, which can read any series; * for everywhere.")
    List<String> queryNamespaces = new ArrayList<>();

    @Option(
            names = "--schedule-node-lead",
            defaultValue = "10m",
            description = "How long before a schedule's window opens its pods are expected.")
    Duration scheduleLead;

    private final PrometheusFlags prometheus;

    public HorizontalFlags(PrometheusFlags prometheus) {
        this.prometheus = prometheus;
    }

    /** For a process that sizes pods, and leaves replicas to others. */
    public static Function<ScalerContext, ScalerController> replicaTargetsOnly() {
        return HorizontalController::replicaTargetsOnly;
    }

    @Override
    public Scaler scaler() {
        return Scaler.HORIZONTAL;
    }

    @Override
    public Optional<Function<ScalerContext, ScalerController>> controller(Map<String, Boolean> gates) {
        HorizontalController.Config config = new HorizontalController.Config(
                config(), ownHpas, FlagChecks.atLeast(SYNCS, concurrency, 1), queries());
        return Optional.of(context -> new HorizontalController(context, config));
    }

    public HorizontalConfig config() {
        return new HorizontalConfig(
                FlagChecks.atLeast(PREFIX + "sync-period", syncPeriod, Duration.ofMillis(100)),
                FlagChecks.between(PREFIX + "tolerance", tolerance, 0, 100),
                downscaleStabilization,
                cpuInitializationPeriod,
                initialReadinessDelay,
                FlagChecks.atLeast("--horizontal-max-sample-age", maxSampleAge, Duration.ofSeconds(1)),
                scheduleLead,
                strict);
    }

    private Queries.Config queries() {
        Set<String> namespaces = queryNamespaces.stream()
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .map(name -> name.equals("*") ? name : FlagChecks.namespace(Queries.FLAG, name))
                .collect(Collectors.toUnmodifiableSet());
        return new Queries.Config(
                namespaces.isEmpty()
                        ? null
                        : prometheus.config().orElseThrow(() -> new BadInput(Queries.FLAG + " needs --prometheus-url")),
                namespaces);
    }

    /** Kubernetes itself has ignored these for years. */
    @Override
    public UpstreamFlags upstream() {
        return new UpstreamFlags(
                Set.of(
                        "horizontal-pod-autoscaler-upscale-delay",
                        "horizontal-pod-autoscaler-downscale-delay",
                        "horizontal-pod-autoscaler-use-rest-clients"),
                Map.of());
    }
}
