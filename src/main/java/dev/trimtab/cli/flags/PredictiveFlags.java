package dev.trimtab.cli.flags;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.prometheus.BoundedHttp;
import dev.trimtab.scaler.predictive.PredictiveController;
import dev.trimtab.scaler.predictive.PredictiveScaler;
import dev.trimtab.scaler.predictive.live.PredictiveConfig;
import dev.trimtab.scaler.predictive.spec.Trainings;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The predictive scaler's flags. */
@RegisterForReflection
@Command
public final class PredictiveFlags implements ScalerFlags {
    @Option(
            names = "--datadog-url",
            paramLabel = "URL",
            description = "The API of your Datadog site, such as https://api.datadoghq.eu.")
    String datadog = "";

    @Option(
            names = "--external-metrics",
            defaultValue = "true",
            description =
                    "Serve forecasts as external metrics unless another program does. If false, they raise minReplicas.")
    boolean externalMetrics = true;

    @Option(
            names = Trainings.FLAG,
            split = ",",
            paramLabel = "NAME",
            description = "Where an IHPA may run a fitting image of its own; * for everywhere.")
    List<String> customFittingNamespaces = new ArrayList<>();

    @Option(
            names = "--forecast-interval",
            paramLabel = "DURATION",
            defaultValue = "30s",
            description = "How often each IHPA metric is read and its forecast renewed.")
    Duration interval = Duration.ofSeconds(30);

    @Option(
            names = "--forecast-node-lead",
            paramLabel = "DURATION",
            defaultValue = "10m",
            description = "How much further than gapMinutes to look for pods that may need a new node.")
    Duration nodeLead = PredictiveScaler.Config.DEFAULT.nodeLead();

    private final PrometheusFlags prometheus;

    public PredictiveFlags(PrometheusFlags prometheus) {
        this.prometheus = prometheus;
    }

    @Override
    public Scaler scaler() {
        return Scaler.PREDICTIVE;
    }

    @Override
    public UpstreamFlags upstream() {
        return new UpstreamFlags(Set.of("metrics-addr", "enable-leader-election"), Map.of());
    }

    @Override
    public Optional<Function<ScalerContext, ScalerController>> controller(Map<String, Boolean> gates) {
        PredictiveConfig config = config();
        return Optional.of(context -> new PredictiveController(context, config));
    }

    public PredictiveConfig config() {
        if (interval.toMinutes() >= 5 && !interval.equals(Duration.ofMinutes(5))) {
            throw new BadInput("--forecast-interval must be at most 5m, a forecast's step");
        }
        if (nodeLead.compareTo(Duration.ofDays(1)) > 0) {
            throw new BadInput("--forecast-node-lead must be at most 24h");
        }
        return new PredictiveConfig(
                prometheus.config().orElse(null),
                datadog.isEmpty() ? null : BoundedHttp.address("--datadog-url", datadog),
                externalMetrics,
                Set.copyOf(customFittingNamespaces),
                FlagChecks.atLeast("--forecast-interval", interval, Duration.ofSeconds(1)),
                nodeLead);
    }
}
