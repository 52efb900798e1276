package dev.trimtab.cli.flags;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.actuation.Election;
import dev.trimtab.platform.context.CoreConfig;
import dev.trimtab.platform.reporting.Loopback;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.platform.serving.HttpsServer;
import dev.trimtab.runtime.Host;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code run} that belong to no one scaler. */
@RegisterForReflection
@Command
public final class CoreFlags implements UpstreamFlags.Aware {
    @Mixin
    KubeconfigFlags kubeconfig = new KubeconfigFlags();

    @Option(
            names = "--namespace",
            defaultValue = "kube-system",
            description = "Where Trimtab's Lease, Secret and ConfigMaps live. It filters nothing.")
    String namespace;

    @Option(
            names = "--scalers",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "horizontal,vertical,nodes,resizer,predictive",
            description = "The scalers to run. nodes runs only with --cloud-provider.")
    List<Scaler> scalers;

    @Option(names = "--observe", description = "Decide and explain, but write nothing at all.")
    boolean observe;

    @Option(
            names = "--observe-scalers",
            split = ",",
            paramLabel = "NAME",
            description = "Scalers that only decide and explain, while the others act.")
    List<Scaler> observed = new ArrayList<>();

    @Option(
            names = {"--http-port", "--address"},
            paramLabel = "[HOST:]PORT",
            defaultValue = "8085",
            description = "Metrics, health and the dashboard.")
    String http;

    @Option(
            names = {"--https-port", "--port"},
            paramLabel = "PORT",
            defaultValue = "8000",
            description = "The webhook and external metrics.")
    int httpsPort;

    @Option(
            names = "--external-host",
            paramLabel = "HOST",
            defaultValue = "",
            description =
                    "For running outside the cluster: listen on this host, and register the webhook and APIService at it.")
    String externalHost;

    @Option(
            names = "--ca-lifetime",
            defaultValue = "8760h",
            description = "How long each CA that Trimtab issues is valid. It is replaced before it ends.")
    Duration authorityLifetime;

    @Option(
            names = "--metrics-interval",
            defaultValue = "15s",
            description =
                    "How often usage is polled. While only VPAs read it, one poll in each --recommender-interval is made.")
    Duration metricsInterval;

    @Option(
            names = {"--kube-api-qps", "--kube-client-qps"},
            paramLabel = "RATE",
            defaultValue = "50",
            description = "Writes a second. Scaling goes before status and checkpoints, and the Lease is exempt.")
    double apiRate;

    @Option(
            names = {"--kube-api-burst", "--kube-client-burst"},
            paramLabel = "N",
            defaultValue = "100",
            description = "Writes that may be sent at once.")
    int apiBurst;

    @Option(
            names = "--max-disruptions",
            paramLabel = "N",
            defaultValue = "50",
            description = "Pods that resizes and drains together may have evicted and not yet seen replaced.")
    int maxDisruptions;

    @Option(
            names = "--surge",
            description = "Start a Deployment's new pod, and wait until it is Ready, before the old one is evicted.")
    boolean surge;

    @Option(names = "--leader-elect", defaultValue = "true", description = "Act only while holding Lease trimtab.")
    boolean leaderElect;

    @Option(
            names = "--leader-elect-lease-duration",
            defaultValue = "15s",
            description = "How long a standby waits for a silent leader.")
    Duration leaseDuration;

    @Option(
            names = "--leader-elect-renew-deadline",
            defaultValue = "10s",
            description = "How long a leader acts without renewing.")
    Duration renewDeadline;

    @Option(names = "--leader-elect-retry-period", defaultValue = "2s", description = "How often the Lease is renewed.")
    Duration retryPeriod;

    @Option(names = "--feature-gates", split = ",", paramLabel = "GATE=BOOL", description = "Upstream's feature gates.")
    Map<String, Boolean> gates = new LinkedHashMap<>();

    @Option(
            names = {"--v", "-v"},
            paramLabel = "LEVEL",
            defaultValue = "0",
            description = "Log level as in klog: 4 or more is --verbose.")
    int logLevel;

    @Option(
            names = "--logging-format",
            paramLabel = "FORMAT",
            defaultValue = "text",
            description = "text, or json for one object a line, with every Decision and its facts.")
    String loggingFormat;

    public boolean runs(Scaler scaler) {
        return scalers.contains(scaler);
    }

    public Map<String, Boolean> gates() {
        return gates;
    }

    @Override
    public UpstreamFlags upstream() {
        return UpstreamFlags.logging()
                .without("logging-format")
                .and(new UpstreamFlags(
                        Set.of(
                                "leader-elect-resource-lock",
                                "leader-elect-resource-name",
                                "leader-elect-resource-namespace",
                                "kube-api-content-type"),
                        Map.of()));
    }

    public Host.Settings settings(boolean verbose) {
        return new Host.Settings(kubeconfig.connect(), httpAddress(), verbose || verbose(), logsJson());
    }

    private boolean logsJson() {
        if (!Set.of("text", "json").contains(loggingFormat)) {
            throw new BadInput("--logging-format: '" + loggingFormat + "' is not text or json");
        }
        return loggingFormat.equals("json");
    }

    public boolean verbose() {
        return logLevel >= 4;
    }

    private HostAndPort httpAddress() {
        return Addresses.listen("--http-port", http, listenHost());
    }

    public CoreConfig config(boolean consolidate) {

        if (!externalHost.isEmpty()
                && !FlagChecks.isObjectName(externalHost)
                && !InetAddresses.isInetAddress(externalHost)) {
            throw new BadInput("--external-host: '" + externalHost + "' is not a lower-case host name or an address");
        }
        return new CoreConfig(
                FlagChecks.namespace("--namespace", namespace),
                Set.copyOf(scalers),
                observe,
                observedScalers(),
                leaderElect ? electionTiming() : null,
                httpAddress(),
                new HttpsServer.Config(
                        new Endpoint(namespace, externalHost, Addresses.port("--https-port", httpsPort)),
                        listenHost(),
                        FlagChecks.atLeast("--ca-lifetime", authorityLifetime, Duration.ofSeconds(20))),
                FlagChecks.atLeast("--metrics-interval", metricsInterval, Duration.ofSeconds(1)),
                FlagChecks.between("--kube-api-qps", apiRate, 0.1, 100_000),
                FlagChecks.atLeast("--kube-api-burst", apiBurst, 1),
                FlagChecks.atLeast("--max-disruptions", maxDisruptions, 1),
                (surge || consolidate) && (runs(Scaler.VERTICAL) || runs(Scaler.NODES)),
                logsJson());
    }

    private Set<Scaler> observedScalers() {
        for (Scaler scaler : observed) {
            if (!runs(scaler)) {
                throw new BadInput("--observe-scalers: " + scaler.label() + " is not among --scalers");
            }
        }
        return observe ? Set.of(Scaler.values()) : Set.copyOf(observed);
    }

    private Election.Timing electionTiming() {
        FlagChecks.atLeast("--leader-elect-retry-period", retryPeriod, Duration.ofMillis(100));
        FlagChecks.atLeast(
                "--leader-elect-renew-deadline",
                renewDeadline,
                retryPeriod.multipliedBy(6).dividedBy(5));
        FlagChecks.atLeast("--leader-elect-lease-duration", leaseDuration, renewDeadline.plusSeconds(1));
        return new Election.Timing(leaseDuration, renewDeadline, retryPeriod);
    }

    /** A pod's external host is usually a load balancer's or a node's, which it cannot listen on. */
    private String listenHost() {
        return externalHost.isEmpty() || (Addresses.inPod() && !Loopback.isLoopback(externalHost))
                ? Addresses.defaultHost()
                : externalHost;
    }
}
