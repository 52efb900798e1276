package dev.trimtab.scaler.predictive;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.incumbent.Incumbents;
import dev.trimtab.platform.pipeline.Pace;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.serving.Access;
import dev.trimtab.platform.serving.HttpsServer;
import dev.trimtab.platform.threads.Pulse;
import dev.trimtab.scaler.predictive.live.ForecastGauges;
import dev.trimtab.scaler.predictive.live.Forecasts;
import dev.trimtab.scaler.predictive.live.GeneratedHpas;
import dev.trimtab.scaler.predictive.live.PredictiveConfig;
import dev.trimtab.scaler.predictive.live.PublishPass;
import dev.trimtab.scaler.predictive.live.ReadingPass;
import dev.trimtab.scaler.predictive.live.Recorder;
import dev.trimtab.scaler.predictive.live.ResultMaps;
import dev.trimtab.scaler.predictive.live.Sources;
import dev.trimtab.scaler.predictive.live.StatusReport;
import dev.trimtab.scaler.predictive.live.SubmissionPass;
import dev.trimtab.scaler.predictive.live.TrainingPass;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.external.ApiServiceRegistration;
import dev.trimtab.scaler.predictive.live.external.ExternalMetricsApi;
import dev.trimtab.scaler.predictive.live.external.Route;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.live.objects.ForecastStatusWriter;
import dev.trimtab.scaler.predictive.live.operator.ChildReconciler;
import dev.trimtab.scaler.predictive.live.operator.IhpaOperator;
import dev.trimtab.scaler.predictive.source.datadog.KeyStore;
import dev.trimtab.scaler.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Trainings;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every replica serves external metrics from the Estimators' statuses. The leader also reads, trains, publishes and reconciles. */
public final class PredictiveController implements ScalerController {
    private static final Duration SAVE_INTERVAL = Duration.ofMinutes(15);

    /** With the wait for other namespaces' fits. A tenant must not be able to make the process count as stuck. */
    private static final Duration LONGEST_TRAINING = Duration.ofDays(1);

    /** Of one namespace, for present values and again for history. */
    private static final int PROVIDER_CALLS_AT_ONCE = 8;

    private final ScalerContext context;
    private final Pipelines pipelines;
    private final PredictiveConfig config;
    private final boolean acting;
    private final Source incumbent;
    private final Informer<EstimatorObject> estimators;
    private final ApiServiceRegistration.Offer offer;
    private volatile @Nullable Leading leading;

    public PredictiveController(ScalerContext shared, PredictiveConfig config) {
        Incumbents incumbents = shared.incumbents().get();
        this.acting = shared.config().acts(Scaler.PREDICTIVE);
        this.incumbent =
                acting ? () -> incumbents.waitingFor().or(() -> incumbents.of(Scaler.PREDICTIVE)) : Optional::empty;
        this.context = shared.with(shared.writes().under(incumbent::waitingFor), shared.coordination());
        this.pipelines = shared.pipelines();
        this.config = config;
        this.estimators = shared.cluster().watch(Query.all(PredictiveKinds.ESTIMATOR), EstimatorObject::read);
        this.offer = serve();
    }

    @Override
    public Optional<String> notServing() {
        return offer instanceof ApiServiceRegistration.Offer.Serving && !estimators.absent()
                ? estimators.waitingFor()
                : Optional.empty();
    }

    @Override
    public void lead() {
        Leading started = new Leading();
        leading = started;
        started.start();
    }

    @Override
    public void stop() {
        Optional.ofNullable(leading).ifPresent(Leading::stop);
    }

    private ApiServiceRegistration.Offer serve() {
        if (!config.externalMetrics() || !acting) {
            return new ApiServiceRegistration.Offer.None("--external-metrics is false");
        }
        if (!context.reachable()) {
            return new ApiServiceRegistration.Offer.None("Trimtab runs outside the cluster without --external-host");
        }
        HttpsServer https = context.https().get();
        new ExternalMetricsApi(
                        estimators, new Access(context.cluster().api(), https::clientAuthentication), context.clock())
                .addTo(https.router());
        return new ApiServiceRegistration.Offer.Serving(https);
    }

    private static String namespaceOf(Ref.Id source) {
        return source.key().namespace();
    }

    /** The leader's parts, and the pipelines between them. A later stage is started before the one that feeds it. */
    private final class Leading {
        private final Cluster cluster = context.cluster();
        private final ForecastRequests requests =
                new ForecastRequests(cluster, new Trainings(config.customFittingNamespaces()), estimators);
        private final Source ownKinds = Source.all(requests.informers());
        private final Forecasts forecasts = new Forecasts(requests);
        private final Children children = new Children(cluster, requests);
        private final ResultMaps results = new ResultMaps(cluster.api(), context.writes(), requests, children);
        private final ForecastStatusWriter statuses = new ForecastStatusWriter(context.writes());
        private final ApiServiceRegistration registration = new ApiServiceRegistration(
                cluster,
                context.writes(),
                context.journal(),
                context.config().https().endpoint(),
                offer,
                context.owner(),
                requests.ihpas());
        private final GeneratedHpas hpas = new GeneratedHpas(
                requests,
                forecasts,
                cluster.view(),
                registration::route,
                context.coordination().brakes(),
                context.clock());
        private final EmbeddedSource embedded = new EmbeddedSource(
                cluster.api(),
                cluster.view(),
                context.writes().background(),
                context.config().metricsInterval());
        private final Sources sources =
                new Sources(config, embedded, new KeyStore(cluster.api()), requests::clusterUid, context.clock());
        private final Recorder recorder = new Recorder(requests.ihpas(), embedded);
        private final Broadcast<Ref.Id> read = new Broadcast<>();
        private final Broadcast<Ref.Id> trained = new Broadcast<>();
        private final Broadcast<Ref.Id> reconciled = new Broadcast<>();
        private final IhpaOperator operator = new IhpaOperator(new ChildReconciler.Leader(
                context, requests, children, hpas, statuses, key -> reconciled.send(ForecastRequests.idOfIhpa(key))));

        void start() {
            requests.informers().forEach(informer -> context.warnOfUnreadable(Scaler.PREDICTIVE, informer));
            publish();
            submit();
            train();
            readPresentValues();
            context.usage().neededWhile(recorder::needsUsage);
            context.usage().onPoll(recorder::record);
            context.timers()
                    .every(
                            "forecast history",
                            SAVE_INTERVAL,
                            () -> recorder.save(context.clock().instant()));
            context.dashboard()
                    .drawForecastsFrom(workload ->
                            forecasts.curves(workload, context.clock().instant()));
            if (acting) {
                register();
                operate();
                context.reportStandingDown(
                        Scaler.PREDICTIVE, () -> context.incumbents().get().of(Scaler.PREDICTIVE));
            }
        }

        void stop() {
            operator.detach();
            // Unless another replica takes over, the API would stay registered and dead.
            if ((context.config().https().endpoint().external() || context.lastReplica())
                    && context.writes().refusal().isEmpty()) {
                boolean inUse = registration.route().equals(Optional.of(Route.EXTERNAL_METRICS));
                registration.close();
                if (inUse) {
                    operator.releaseHpas();
                }
            }
            recorder.save(context.clock().instant());
            if (acting) {
                context.platform().operator().stop();
            }
        }

        private void readPresentValues() {
            Pipelines.merge(
                            children.changes().stream().onItem().transformToIterable(results::readersOf),
                            requests.changes())
                    .plug(pipelines.debounce(Pace.AT_ONCE))
                    .plug(pipelines
                            .passes(Scaler.PREDICTIVE, "reader of metrics")
                            .needing(ownKinds)
                            .stuckAfter(Pulse.LONG)
                            .perNamespace(
                                    PROVIDER_CALLS_AT_ONCE,
                                    PredictiveController::namespaceOf,
                                    new ReadingPass(requests, forecasts, sources, results, config, read::send)))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }

        private void train() {
            read.stream()
                    .plug(pipelines.debounce(Pace.AT_ONCE))
                    .plug(pipelines
                            .passes(Scaler.PREDICTIVE, "trainer")
                            .needing(ownKinds)
                            .stuckAfter(LONGEST_TRAINING)
                            .perNamespace(
                                    PROVIDER_CALLS_AT_ONCE,
                                    PredictiveController::namespaceOf,
                                    new TrainingPass(
                                            requests,
                                            forecasts,
                                            sources,
                                            results,
                                            children,
                                            context.journal(),
                                            context.clock(),
                                            trained::send)))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }

        private void submit() {
            Pipelines.merge(requests.changes(), read.stream(), trained.stream())
                    .plug(pipelines.debounce(Pace.debounced(Duration.ofMillis(500), Duration.ofSeconds(2))))
                    .plug(pipelines
                            .passes(Scaler.PREDICTIVE, "submission of forecasts")
                            .stuckAfter(Pulse.LONG)
                            .perNamespace(
                                    2,
                                    PredictiveController::namespaceOf,
                                    new SubmissionPass(
                                            requests,
                                            forecasts,
                                            sources,
                                            context.writes(),
                                            context.journal(),
                                            config.interval())))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }

        private void publish() {
            List<Informer<Workload>> workloads =
                    WorkloadKind.SCALABLE.stream().map(cluster::workloads).toList();
            PublishPass pass = new PublishPass(
                    requests,
                    forecasts,
                    new PredictiveScaler(
                            config.policy(),
                            cluster.view(),
                            context.coordination().brakes()),
                    new PublishPass.Outlets(
                            new StatusReport(
                                    requests,
                                    forecasts,
                                    hpas,
                                    statuses,
                                    config.policy().validity()),
                            hpas,
                            operator::wakeIhpa,
                            context.coordination().expectations(),
                            new ForecastGauges(context.metrics()),
                            context.journal()));

            Pipelines.merge(
                            requests.changes(),
                            read.stream(),
                            trained.stream(),
                            reconciled.stream(),
                            registration
                                    .routeChanges()
                                    .onItem()
                                    .transformToIterable(
                                            _ -> requests.ihpas().table().keys())
                                    .map(ForecastRequests::idOfIhpa),
                            cluster.pods()
                                    .changes()
                                    .filter(change -> change.alters(Pod::spec))
                                    .onItem()
                                    .transformToIterable(change -> cluster.view().ownersOf(change.latest()).stream()
                                            .flatMap(owner -> requests.scaling(owner.id()).stream())
                                            .toList()),
                            Broadcast.merged(workloads.stream()
                                    .map(informer -> informer.changes()
                                            .onItem()
                                            .transformToIterable(change -> requests.scaling(
                                                    change.latest().ref().id())))
                                    .toList()))
                    .plug(pipelines.debounce(Pace.debounced(Duration.ofMillis(50), Duration.ofSeconds(1))
                            .atLeastEvery(config.interval().multipliedBy(2))))
                    .plug(pipelines
                            .passes(Scaler.PREDICTIVE, "forecaster")
                            .needing(ownKinds, cluster.pods(), incumbent, Source.all(workloads))
                            .perNamespace(2, PredictiveController::namespaceOf, pass))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }

        private void register() {
            registration
                    .triggers()
                    .plug(pipelines.debounce(Pace.AT_ONCE.atLeastEvery(Duration.ofSeconds(30))))
                    .plug(pipelines
                            .passes(Scaler.PREDICTIVE, "external metrics API")
                            .needing(registration.sources(), incumbent)
                            .atOnce(1, registration))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }

        private void operate() {
            for (Informer<?> owners : List.of(requests.fittingJobs(), requests.estimators())) {
                owners.listen(change -> Optional.of(new Ref.Id(owners.kind().kind(), change.key()))
                        .filter(id -> !requests.exists(id))
                        .ifPresent(context.journal()::forget));
            }
            Pipelines.merge(Multi.createFrom().item("its start"))
                    .plug(pipelines.debounce(Pace.AT_ONCE))
                    .plug(pipelines
                            .passes(Scaler.PREDICTIVE, "IHPA operator")
                            .needing(ownKinds, incumbent)
                            .stuckAfter(Pulse.LONG)
                            .atOnce(1, (_, _) -> {
                                operator.start();
                                return Pass.Result.GONE;
                            }))
                    .subscribe()
                    .withSubscriber(pipelines.untilClosed());
        }
    }
}
