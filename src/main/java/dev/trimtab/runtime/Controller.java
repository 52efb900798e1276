package dev.trimtab.runtime;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.Election;
import dev.trimtab.platform.actuation.InstallationOwner;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.UsagePoller;
import dev.trimtab.platform.context.CoreConfig;
import dev.trimtab.platform.context.Pauses;
import dev.trimtab.platform.context.Platform;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.crds.CrdInstaller;
import dev.trimtab.platform.incumbent.Incumbents;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.StatusBoard;
import dev.trimtab.platform.reporting.dashboard.Dashboard;
import dev.trimtab.platform.reporting.explain.Explainer;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import dev.trimtab.platform.reporting.history.DecisionStore;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.platform.serving.HttpsServer;
import dev.trimtab.platform.threads.Fatal;
import dev.trimtab.platform.threads.Pulse;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The process that {@code trimtab run} is: builds the shared parts, lets every replica serve, and the leader act. */
public final class Controller {
    /** The brakes of the running controller: the pause that is stored in the cluster, and the health of its watches. */
    record LiveBrakes(Cluster cluster, Pauses pauses) implements Brakes {
        @Override
        public Optional<Brake> engaged() {
            return pauses.ofCluster()
                    .map(stored -> new Brake(CommonReason.PAUSED, stored.describe()))
                    .or(() -> pauses.waitingFor()
                            .or(cluster::staleness)
                            .map(why -> new Brake(CommonReason.STALE_VIEW, "Nothing shrinks while " + why)));
        }
    }

    private static final Logger LOG = Logger.getLogger(Controller.class);

    private final CoreConfig config;
    private final Platform platform;
    private final InstantSource clock = InstantSource.system();
    private final Cluster cluster;
    private final RateLimit limit;
    private final @Nullable Election election;
    private final Reports reports;
    private final OutcomeStore outcomeStore;
    private final StatusBoard status;
    private final DecisionHistory history;
    private final DecisionStore historyStore;
    private final ScalerContext context;
    private final List<ScalerController> scalers = new CopyOnWriteArrayList<>();
    private volatile @Nullable HttpsServer https;

    /** Null where no scaler watches both pods and nodes. */
    private volatile @Nullable PriceList prices;

    private Controller(CoreConfig config, boolean inCluster, Incumbents.Config others, Platform platform) {
        this.config = config;
        this.platform = platform;
        ApiServer api = new ApiServer(platform.client()).reached();
        String identity = Election.newIdentity();
        Election.Timing timing = config.election();
        cluster = new Cluster(api);
        limit = new RateLimit(config.apiRate(), config.apiBurst());
        election = timing == null || config.observe()
                ? null
                : new Election(api, new Key(config.namespace(), Endpoint.NAME), identity, timing, clock);
        Writes writes = new Writes(
                api,
                config.observe() ? Authority.OBSERVER : Objects.requireNonNullElse(election, Authority.ALWAYS),
                limit);
        Journal journal = new Journal(config.observed());
        Pauses pauses = new Pauses(cluster, config.namespace(), clock);
        Brakes brakes = new LiveBrakes(cluster, pauses);
        Outcomes outcomes = new Outcomes(journal::record);
        Disruptions disruptions = new Disruptions(cluster.view(), config.maxDisruptions());
        outcomeStore = new OutcomeStore(cluster, writes, config.namespace(), outcomes, disruptions, clock);
        status = new StatusBoard(
                journal,
                cluster.view(),
                outcomes,
                new StatusBoard.Self(identity, this::role, brakes, pauses::problem),
                platform.metrics(),
                clock);
        history = new DecisionHistory(cluster.view());
        historyStore = new DecisionStore(history, api, writes, config.namespace(), clock);
        Explainer explainer = new Explainer(journal, history, cluster.view());
        context = new ScalerContext(
                config,
                identity,
                inCluster,
                platform,
                platform.metrics(),
                platform,
                cluster,
                new UsagePoller(cluster, clock),
                writes,
                journal,
                new Pipelines(journal, platform.metrics(), clock),
                new Coordination(disruptions, brakes, outcomes),
                pauses,
                new Dashboard(explainer, status, clock),
                new InstallationOwner(cluster, Endpoint.NAME, clock),
                Suppliers.memoize(() -> lookFor(others)),
                Suppliers.memoize(this::serveHttps),
                clock);
        reports = new Reports(context, explainer, status);
    }

    /** Runs until the process is stopped. Throws {@link Failure} if it cannot start, or loses the Lease. */
    public static void run(
            CoreConfig config,
            boolean inCluster,
            Incumbents.Config others,
            PriceList prices,
            Map<Scaler, Function<ScalerContext, ScalerController>> controllers,
            Platform platform) {
        Fatal.install();
        Controller controller = new Controller(config, inCluster, others, platform);
        controller.wire(controllers);
        if (controllers.containsKey(Scaler.VERTICAL) || controllers.containsKey(Scaler.NODES)) {
            controller.prices = prices;
        }
        if (config.surge()) {
            controller
                    .context
                    .coordination()
                    .provideSurge(SurgeRunner.rules(controller.cluster, controller.context.coordination()));
        }
        HeapTrim.start(platform);
        platform.every("pulse", Duration.ofSeconds(5), Pulse.expect("the scheduler", Pulse.SHORT)::beat);
        platform.every("pauses", Duration.ofSeconds(1), controller.context.pauses()::refresh);
        platform.readyWhen(controller::notServing);
        controller.standForElection();
        Host.awaitExit(controller::stop);
    }

    private void wire(Map<Scaler, Function<ScalerContext, ScalerController>> controllers) {
        ScalerContext observing = config.observe()
                ? context
                : context.with(
                        context.writes().under(() -> Optional.of("--observe-scalers names this scaler")),
                        context.coordination().imaginary(new Disruptions(cluster.view(), config.maxDisruptions())));
        controllers.forEach((scaler, controller) ->
                scalers.add(controller.apply(config.observed().contains(scaler) ? observing : context)));
    }

    private Incumbents lookFor(Incumbents.Config others) {
        Incumbents incumbents = new Incumbents(cluster, others, clock);
        platform.every("search for other autoscalers", Duration.ofSeconds(1), incumbents::refresh);
        return incumbents;
    }

    private String role() {
        if (config.observe()) {
            return "observer";
        }
        return context.writes().refusal().isEmpty() ? "leader" : "standby";
    }

    private HttpsServer serveHttps() {
        HttpsServer server = new HttpsStartup(context, reports, limit).start();
        https = server;
        return server;
    }

    private Optional<String> notServing() {
        return Optional.ofNullable(https)
                .flatMap(HttpsServer::waitingFor)
                .or(() -> config.observe() ? cluster.waitingFor() : Optional.empty())
                .or(() -> scalers.stream()
                        .flatMap(scaler -> scaler.notServing().stream())
                        .findFirst());
    }

    private void standForElection() {
        if (election == null) {
            lead();
            return;
        }
        LOG.infof("Serving, and standing for Lease %s/%s as %s", config.namespace(), Endpoint.NAME, context.identity());
        // A leader that cannot start its scalers must not sit on the Lease.
        var _ = election.won()
                .thenRunAsync(this::lead, context.pipelines().workers())
                .exceptionally(failure -> {
                    Throwable cause = Throwables.getRootCause(failure);
                    Fatal.ifError(cause);
                    Host.fail(
                            failure.getCause() instanceof RuntimeException known
                                    ? known
                                    : new Failure("cannot lead: " + cause, cause));
                    return null;
                });
        var _ = election.lost()
                .thenRun(() -> Host.fail(new Failure("lost Lease " + config.namespace() + "/" + Endpoint.NAME
                        + "; exiting, so that another replica acts alone")));
        Map<String, String> annotations = new LeaderAddress(context.pod().orElse(null), config.http()).annotations();
        election.start(lease -> {
            annotations.forEach(lease.withObject("/metadata/annotations")::put);
            context.pauses().addReceipts(lease);
            context.owner().claim(lease);
        });
    }

    private void lead() {
        LOG.info(config.observe() ? "Observing: decisions are explained, and nothing is written" : "Leading");
        if (!config.observe()) {
            outcomeStore.run();
            platform.every("outcomes", Duration.ofSeconds(1), outcomeStore);
            history.awaitStored();
        }
        context.journal().onChange(history::record);
        platform.every(
                "history",
                DecisionHistory.PERIOD,
                config.observe() ? () -> history.close(clock.instant()) : historyStore);
        platform.every("attention", Duration.ofSeconds(10), status::problems);
        scalers.forEach(ScalerController::lead);
        if (config.scalers().contains(Scaler.HORIZONTAL)) {
            cluster.watchQuotasIfAllowed();
        }
        if (!config.observe()) {
            platform.every(
                    "CRD",
                    Duration.ofSeconds(5),
                    new CrdInstaller(cluster, context.writes(), context.journal(), config::acts, clock));
            context.pipelines().workers().execute(new Withdrawal(context));
            if (config.acts(Scaler.VERTICAL) || config.acts(Scaler.NODES)) {
                platform.every("surges", Duration.ofSeconds(1), new SurgeRunner(context));
            }
        }
        Optional.ofNullable(prices)
                .ifPresent(list -> platform.every("costs", Duration.ofSeconds(10), new CostMetrics(context, list)));
        platform.every("usage", config.metricsInterval(), () -> {
            context.usage().poll();
            context.dashboard().sampleIfDue();
        });
    }

    private void stop() {
        platform.readyWhen(() -> Optional.of("the process is stopping"));
        context.pipelines().close();
        CompletableFuture.allOf(scalers.stream()
                        .map(scaler -> CompletableFuture.runAsync(
                                scaler::stop, context.pipelines().workers()))
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(22, TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    LOG.warnf("A scaler did not stop cleanly: %s", failure);
                    return null;
                })
                .join();
        if (context.writes().refusal().isEmpty()) {
            outcomeStore.run();
            historyStore.run();
        }
        reports.close();
        if (election != null) {
            election.close();
        }
        cluster.close();
        Optional.ofNullable(https).ifPresent(HttpsServer::close);
    }
}
