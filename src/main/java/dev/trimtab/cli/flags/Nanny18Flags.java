package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Election;
import dev.trimtab.runtime.Nanny;
import dev.trimtab.scaler.resizer.live.ClusterSize;
import dev.trimtab.scaler.resizer.sizing.ResizeRules;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that only addon-resizer 1.8 has. Any of them selects its rules. */
@RegisterForReflection
public final class Nanny18Flags {
    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            defaultValue = "0",
            description = "1.8: how far a quantity may be from the formula's.")
    int threshold;

    @Option(
            names = "--estimator",
            defaultValue = "linear",
            description = "1.8: linear, or exponential to round the count up to steps.")
    String estimator;

    @Option(
            names = "--minClusterSize",
            paramLabel = "N",
            defaultValue = "16",
            description = "1.8: the exponential estimator's first step.")
    int minClusterSize;

    @Option(
            names = "--scaling-mode",
            paramLabel = "MODE",
            defaultValue = "node-proportional",
            description = "1.8: node-proportional or container-proportional.")
    String scalingMode;

    @Option(names = "--use-metrics", description = "1.8: take the count from the API server's /metrics.")
    boolean useMetrics;

    @Option(
            names = "--config-dir",
            paramLabel = "DIR",
            defaultValue = "MISSING",
            description = "1.8: holds the file NannyConfiguration, which overrides the flags.")
    String configDirectory;

    @Option(names = "--run-on-control-plane", description = "1.8: allows the ConfigMap and leader election.")
    boolean onControlPlane;

    @Option(
            names = "--nanny-config-map-name",
            paramLabel = "NAME",
            defaultValue = "",
            description = "1.8: a ConfigMap with the key NannyConfiguration, read at each check.")
    String configMap;

    @Option(names = "--leader-election-enable", description = "1.8: act only while holding Lease addon-resizer.")
    boolean elect;

    @Option(
            names = "--leader-election-lease-duration",
            defaultValue = "15s",
            description = "1.8: how long a standby waits for a silent leader.")
    Duration leaseDuration;

    @Option(
            names = "--leader-election-renew-deadline",
            defaultValue = "10s",
            description = "1.8: how long a leader acts without renewing.")
    Duration renewDeadline;

    @Option(
            names = "--leader-election-retry-period",
            defaultValue = "2s",
            description = "1.8: how often the Lease is renewed.")
    Duration retryPeriod;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            defaultValue = "",
            description = "1.8: the cluster. With 2.x, set KUBECONFIG.")
    String kubeconfig;

    @Option(
            names = "--healthcheck-address",
            paramLabel = "[HOST]:PORT",
            defaultValue = ":8080",
            description = "1.8: serves /health-check.")
    String healthAddress;

    @Option(names = "--expose-metrics", description = "1.8: serve /metrics.")
    boolean exposeMetrics;

    @Option(
            names = "--address",
            paramLabel = "[HOST]:PORT",
            defaultValue = ":8945",
            description = "1.8: where to serve /metrics.")
    String metricsAddress;

    public Nanny.Config config(Sizing sizing, Duration pollPeriod, Consumer<String> warn) {
        if (!onControlPlane && (elect || !configMap.isEmpty())) {
            warn.accept((elect ? "--leader-election-enable" : "--nanny-config-map-name")
                    + " has no effect without --run-on-control-plane");
        }
        return new Nanny.Config(
                sizing,
                pollPeriod,
                mode(),
                hasDirectory() ? Path.of(configDirectory) : null,
                hasConfigMap()
                        ? new Key(
                                sizing.target().key().namespace(),
                                FlagChecks.objectName("--nanny-config-map-name", configMap))
                        : null,
                onControlPlane && elect ? new Election.Timing(leaseDuration, renewDeadline, retryPeriod) : null,
                // 2.x listens on nothing, so the add-on beside it may be using this port.
                sizing.rules() instanceof ResizeRules.Threshold
                        ? Addresses.listen("--healthcheck-address", healthAddress, Addresses.defaultHost())
                        : null,
                Optional.of(Addresses.listen("--address", metricsAddress, Addresses.defaultHost()))
                        .filter(_ -> exposeMetrics)
                        .orElse(null));
    }

    public @Nullable Path kubeconfig() {
        return kubeconfig.isEmpty() ? null : Path.of(kubeconfig);
    }

    boolean hasConfiguration() {
        return hasDirectory() || hasConfigMap();
    }

    ResizeRules rules() {
        return new ResizeRules.Threshold(
                (int) FlagChecks.between("--threshold", threshold, 0, 100),
                switch (estimator) {
                    case "linear" -> null;
                    case "exponential" -> FlagChecks.atLeast("--minClusterSize", minClusterSize, 2);
                    default -> throw new BadInput("--estimator must be linear or exponential, not '" + estimator + "'");
                });
    }

    ClusterSize.Mode mode() {
        return switch (scalingMode) {
            case "node-proportional" -> new ClusterSize.Mode(false, useMetrics);
            case "container-proportional" -> new ClusterSize.Mode(true, useMetrics);
            default ->
                throw new BadInput("--scaling-mode must be node-proportional or container-proportional, not '"
                        + scalingMode + "'");
        };
    }

    private boolean hasDirectory() {
        return !configDirectory.isEmpty() && !configDirectory.equals("MISSING");
    }

    private boolean hasConfigMap() {
        return onControlPlane && !configMap.isEmpty();
    }
}
