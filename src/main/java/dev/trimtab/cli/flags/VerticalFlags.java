package dev.trimtab.cli.flags;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.scaler.vertical.VerticalConfig;
import dev.trimtab.scaler.vertical.VerticalController;
import dev.trimtab.scaler.vertical.admission.Sizer;
import dev.trimtab.scaler.vertical.live.VerticalLiveConfig;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.updater.UpdaterConfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the Vertical Pod Autoscaler's three programs. */
@RegisterForReflection
@Command
public final class VerticalFlags implements ScalerFlags {

    private final PrometheusFlags prometheus;

    @Option(
            names = "--recommender-name",
            paramLabel = "NAME",
            description = "Recommend for the VPAs that name this recommender.")
    String recommenderName = Vpa.DEFAULT_RECOMMENDER;

    @Option(
            names = "--recommender-interval",
            paramLabel = "DURATION",
            defaultValue = "1m",
            description = "How often each VPA takes a sample.")
    Duration interval = Duration.ofMinutes(1);

    @Mixin
    RecommenderFlags recommender = new RecommenderFlags();

    @Mixin
    HistoryFlags history = new HistoryFlags();

    @Mixin
    UpdaterFlags updater = new UpdaterFlags();

    @Option(
            names = "--checkpoints-gc-interval",
            paramLabel = "DURATION",
            defaultValue = "10m",
            description = "How often checkpoints without a VPA are looked for.")
    Duration sweepInterval = Duration.ofMinutes(10);

    @Option(names = "--vpa-object-namespace", paramLabel = "NAME", description = "Serve only this namespace's VPAs.")
    String onlyNamespace = "";

    @Option(
            names = "--ignored-vpa-object-namespaces",
            paramLabel = "NAMES",
            description = "Comma list of namespaces whose VPAs are not served.")
    String ignoredNamespaces = "";

    @Option(
            names = "--max-allowed-cpu-boost",
            paramLabel = "QUANTITY",
            description = "Highest CPU request that a startup boost gives.")
    @Nullable
    Quantity mostBoost;

    @Option(
            names = {"--admission-controller-status-lease-name", "--status-lease-name"},
            paramLabel = "NAME",
            description = "Upstream's Lease. While it is live in any namespace, the vertical scaler stands down.")
    String leaseName = "vpa-admission-controller";

    @Option(
            names = {"--admission-controller-status-lease-namespace", "--status-lease-namespace"},
            paramLabel = "NAME",
            description = "A namespace in which that Lease counts whoever may write there.")
    String leaseNamespace = "kube-system";

    @Option(
            names = "--size-from-demand",
            defaultValue = "true",
            description = "Under an HPA's Utilization target, size from total demand instead of usage per pod.")
    boolean sizeFromDemand = true;

    @Option(
            names = "--size-to-nodes",
            defaultValue = "true",
            description =
                    "Cap pods to the largest node, and evict only into room. It is off while another program is seen to add nodes.")
    boolean fitNodes = true;

    @Option(
            names = "--min-history-to-shrink",
            paramLabel = "DURATION",
            defaultValue = "24h",
            description = "Until a container has this much history, its requests and limits are only raised.")
    Duration historyToShrink = Duration.ofHours(24);

    public VerticalFlags(PrometheusFlags prometheus) {
        this.prometheus = prometheus;
    }

    @Override
    public Scaler scaler() {
        return Scaler.VERTICAL;
    }

    @Override
    public Optional<Function<ScalerContext, ScalerController>> controller(Map<String, Boolean> given) {
        FeatureGates gates = FeatureGates.of(given);
        FlagChecks.namespace("--status-lease-namespace", leaseNamespace);
        if (!onlyNamespace.isEmpty() && !ignoredNamespaces.isEmpty()) {
            throw new BadInput("give --vpa-object-namespace or --ignored-vpa-object-namespaces, not both");
        }
        VerticalLiveConfig live = new VerticalLiveConfig(
                gates,
                onlyNamespace.isEmpty() ? "" : FlagChecks.namespace("--vpa-object-namespace", onlyNamespace),
                Arrays.stream(ignoredNamespaces.split(",", -1))
                        .filter(name -> !name.isBlank())
                        .map(name -> FlagChecks.namespace("--ignored-vpa-object-namespaces", name.strip()))
                        .toList(),
                FlagChecks.atLeast("--checkpoints-gc-interval", sweepInterval, Duration.ofSeconds(1)),
                history.config(prometheus));
        Function<String, VerticalConfig> config = config(gates);
        return Optional.of(context ->
                new VerticalController(context, config.apply(context.config().namespace()), live));
    }

    public Key upstreamLease() {
        return new Key(leaseNamespace, leaseName);
    }

    public String recommenderName() {
        return recommenderName;
    }

    /** Checks the flags. The function takes Trimtab's own namespace. */
    public Function<String, VerticalConfig> config(FeatureGates gates) {
        FlagChecks.atLeast("--recommender-interval", interval, Duration.ofMillis(100));
        RecommenderConfig estimates = recommender.config();
        UpdaterConfig updates = updater.config(gates);
        Sizer.Config sizes = new Sizer.Config(
                fitNodes, mostBoost == null || mostBoost.signum() <= 0 ? null : mostBoost, historyToShrink);
        return own -> new VerticalConfig(recommenderName, interval, estimates, updates, sizes, sizeFromDemand, own);
    }

    @Override
    public UpstreamFlags upstream() {
        return new UpstreamFlags(
                Set.of(
                        "memory-saver",
                        "update-worker-count",
                        "checkpoints-timeout",
                        "min-checkpoints",
                        "external-metrics-cpu-metric",
                        "external-metrics-memory-metric",
                        "use-admission-controller-status",
                        "admission-controller-status-lease-timeout",
                        "status-lease-update-interval",
                        "client-ca-file",
                        "tls-cert-file",
                        "tls-private-key",
                        "reload-cert",
                        "tls-ciphers",
                        "webhook-address",
                        "webhook-port",
                        "webhook-service",
                        "webhook-timeout-seconds",
                        "webhook-labels"),
                Map.of(
                        "use-external-metrics",
                                new UpstreamFlags.Refusal("usage is read from metrics.k8s.io alone", "false"),
                        "register-webhook",
                                new UpstreamFlags.Refusal(
                                        "the leader always registers the webhook, since it issues the certificate",
                                        "true"),
                        "register-by-url", new UpstreamFlags.Refusal("use --external-host", "false"),
                        "min-tls-version", new UpstreamFlags.Refusal("TLS 1.2 and 1.3 are served", "tls1_2"),
                        "webhook-failure-policy-fail",
                                new UpstreamFlags.Refusal(
                                        "the webhook always fails open, so that Trimtab cannot stop pods from being created",
                                        "false")));
    }
}
