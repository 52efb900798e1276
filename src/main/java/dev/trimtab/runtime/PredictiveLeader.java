package dev.trimtab.runtime;

import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Source;
import dev.trimtab.decision.Scaler;
import dev.trimtab.horizontal.Scale;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.pipeline.Pipeline;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.predictive.PredictivePolicy;
import dev.trimtab.predictive.live.ForecastGauges;
import dev.trimtab.predictive.live.Forecasts;
import dev.trimtab.predictive.live.PredictiveConfig;
import dev.trimtab.predictive.live.PublishPass;
import dev.trimtab.predictive.live.ReadingPass;
import dev.trimtab.predictive.live.Recorder;
import dev.trimtab.predictive.live.ResultMaps;
import dev.trimtab.predictive.live.Sources;
import dev.trimtab.predictive.live.StatusReport;
import dev.trimtab.predictive.live.Steerer;
import dev.trimtab.predictive.live.SubmissionPass;
import dev.trimtab.predictive.live.TrainingPass;
import dev.trimtab.predictive.live.children.Children;
import dev.trimtab.predictive.live.children.Reconciliation;
import dev.trimtab.predictive.live.external.Registration;
import dev.trimtab.predictive.live.external.Route;
import dev.trimtab.predictive.live.objects.EstimatorObject;
import dev.trimtab.predictive.live.objects.FittingJobObject;
import dev.trimtab.predictive.live.objects.Header;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Statuses;
import dev.trimtab.predictive.live.objects.Trainings;
import dev.trimtab.predictive.live.operator.ChildReconciler;
import dev.trimtab.predictive.live.operator.EstimatorReconciler;
import dev.trimtab.predictive.live.operator.FittingJobReconciler;
import dev.trimtab.predictive.live.operator.IhpaReconciler;
import dev.trimtab.predictive.live.operator.SdkTimer;
import dev.trimtab.predictive.live.operator.SlimSerialization;
import dev.trimtab.predictive.source.datadog.KeyStore;
import dev.trimtab.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.threads.Pulse;
import io.quarkus.arc.Arc;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The leader's part of the predictive scaler: its pipelines, the APIService and the operator. */
final class PredictiveLeader {
    private static final Duration SAVE_INTERVAL = Duration.ofMinutes(15);

    /** With the wait for other namespaces' fits. A tenant must not be able to make the process count as stuck. */
    private static final Duration LONGEST_TRAINING = Duration.ofDays(1);

    /** Of one namespace, for present values and again for history. */
    private static final int PROVIDER_CALLS_AT_ONCE = 8;

    private final Services services;
    private final PredictiveConfig config;
    private final Source incumbent;
    private final Cluster cluster;
    private final Orders orders;
    private final Forecasts forecasts;
    private final Children children;
    private final Statuses statuses;
    private final Registration registration;
    private final Reconciliation reconciliation;
    private final Steerer steerer;
    private final Sources sources;
    private final Recorder recorder;
    private final ChildReconciler<?> ihpaReconciler = reconciler(IhpaReconciler.class);
    private final ChildReconciler<?> fittingReconciler = reconciler(FittingJobReconciler.class);
    private final ChildReconciler<?> estimatorReconciler = reconciler(EstimatorReconciler.class);

    PredictiveLeader(
            Services services,
            PredictiveConfig config,
            Informer<EstimatorObject> estimators,
            Registration.Offer offer,
            Source incumbent) {
        this.incumbent = incumbent;
        this.services = services;
        this.config = config;
        cluster = services.cluster();
        orders = new Orders(cluster, new Trainings(config.customFittingNamespaces()), estimators);
        forecasts = new Forecasts(orders);
        children = new Children(cluster, services.writes(), orders);
        statuses = new Statuses(services.writes());
        registration = new Registration(
                cluster,
                services.writes(),
                services.journal(),
                services.config().https().endpoint(),
                offer,
                services.owner(),
                orders.ihpas());
        reconciliation =
                new Reconciliation(orders, children, services.writes(), statuses, services.journal(), services.clock());
        steerer = new Steerer(
                orders,
                forecasts,
                cluster.view(),
                registration::route,
                reconciliation,
                services.coordination().brakes(),
                services.clock());
        EmbeddedSource embedded = new EmbeddedSource(
                cluster.api(),
                cluster.view(),
                services.writes().background(),
                services.config().metricsInterval());
        sources = new Sources(config, embedded, new KeyStore(cluster.api()), orders::clusterUid, services.clock());
        recorder = new Recorder(orders.ihpas(), embedded);
    }

    Forecasts forecasts() {
        return forecasts;
    }

    void start() {
        List<Informer<?>> ownKinds = List.of(orders.ihpas(), orders.fittingJobs(), orders.estimators());
        ownKinds.forEach(informer -> services.warnOfUnreadable(Scaler.PREDICTIVE, informer));
        Pipeline<Ref.Id> publishing = publish(ownKinds);
        learn(ownKinds, publishing);
        services.usage().neededWhile(recorder::needsUsage);
        services.usage().onPoll(recorder::record);
        services.timers()
                .every(
                        "forecast history",
                        SAVE_INTERVAL,
                        () -> recorder.save(services.clock().instant()));
        if (services.config().acts(Scaler.PREDICTIVE)) {
            registration.start(
                    services.pipelines(),
                    incumbent,
                    () -> orders.ihpas().table().keys().forEach(key -> publishing.trigger(Orders.idOfIhpa(key))));
            operate(ownKinds, publishing);
        }
    }

    void stop() {
        List.of(ihpaReconciler, fittingReconciler, estimatorReconciler)
                .forEach(reconciler -> reconciler.attach(ChildReconciler.Work.NONE));
        // Unless another replica takes over, the API would stay registered and dead.
        if ((services.config().https().endpoint().external() || services.lastReplica())
                && services.writes().refusal().isEmpty()) {
            boolean twinsInUse = registration.route().equals(Optional.of(Route.EXTERNAL_METRICS));
            registration.close();
            orders.ihpas().all().stream()
                    .filter(ihpa -> twinsInUse && !ihpa.header().deleting())
                    .forEach(steerer::release);
        }
        recorder.save(services.clock().instant());
        if (services.config().acts(Scaler.PREDICTIVE)) {
            services.platform().operator().stop();
        }
    }

    private Pipeline<Ref.Id> publish(List<Informer<?>> ownKinds) {
        PredictivePolicy.Config times = config.policy();
        PublishPass pass = new PublishPass(
                orders,
                forecasts,
                new PredictivePolicy(
                        times, cluster.view(), services.coordination().brakes()),
                new PublishPass.Outlets(
                        new StatusReport(orders, forecasts, steerer, statuses, times.validity()),
                        steerer,
                        ihpaReconciler::wake,
                        services.coordination().expectations(),
                        new ForecastGauges(services.metrics()),
                        services.journal()));
        Pipelines.Builder<Ref.Id> pipeline = services.pipelines()
                .<Ref.Id>of(Scaler.PREDICTIVE, "forecaster")
                .on(orders.changes())
                .on(cluster.pods()
                        .changes()
                        .filter(change -> change.before() == null
                                || change.after() == null
                                || !change.before().spec().equals(change.after().spec()))
                        .onItem()
                        .transformToIterable(change -> cluster.view().ownersOf(change.latest()).stream()
                                .flatMap(owner -> orders.scaling(owner.id()).stream())
                                .toList()))
                .needs(ownKinds)
                .needs(List.of(cluster.pods(), incumbent))
                .debounce(Duration.ofMillis(50), Duration.ofSeconds(1))
                .atLeastEvery(config.interval().multipliedBy(2))
                .concurrencyPerNamespace(2, PredictiveLeader::namespaceOf);
        Scale.BUILT_IN.stream()
                .map(cluster::workloads)
                .forEach(workloads -> pipeline.needs(List.of(workloads))
                        .on(workloads
                                .changes()
                                .onItem()
                                .transformToIterable(change ->
                                        orders.scaling(change.latest().ref().id()))));
        return pipeline.start(pass);
    }

    private void learn(List<Informer<?>> ownKinds, Pipeline<Ref.Id> publishing) {
        Pipeline<Ref.Id> submitting = services.pipelines()
                .<Ref.Id>of(Scaler.PREDICTIVE, "submission of forecasts")
                .on(orders.changes())
                .debounce(Duration.ofMillis(500), Duration.ofSeconds(2))
                .concurrencyPerNamespace(2, PredictiveLeader::namespaceOf)
                .stuckAfter(Pulse.LONG)
                .start(new SubmissionPass(
                        orders, forecasts, sources, services.writes(), services.journal(), config.interval()));
        ResultMaps results = new ResultMaps(cluster.api(), services.writes(), orders, children);
        Pipeline<Ref.Id> training = services.pipelines()
                .<Ref.Id>of(Scaler.PREDICTIVE, "trainer")
                .needs(ownKinds)
                .concurrencyPerNamespace(PROVIDER_CALLS_AT_ONCE, PredictiveLeader::namespaceOf)
                .stuckAfter(LONGEST_TRAINING)
                .start(new TrainingPass(
                        orders,
                        forecasts,
                        sources,
                        results,
                        children,
                        services.journal(),
                        services.clock(),
                        source -> List.of(publishing, submitting).forEach(next -> next.trigger(source))));
        Pipeline<Ref.Id> reading = services.pipelines()
                .<Ref.Id>of(Scaler.PREDICTIVE, "reader of metrics")
                .on(orders.changes())
                .needs(ownKinds)
                .concurrencyPerNamespace(PROVIDER_CALLS_AT_ONCE, PredictiveLeader::namespaceOf)
                .stuckAfter(Pulse.LONG)
                .start(new ReadingPass(
                        orders,
                        forecasts,
                        sources,
                        results,
                        config,
                        source -> List.of(publishing, submitting, training).forEach(next -> next.trigger(source))));
        children.onChange(child -> resultsBehind(child).stream()
                .flatMap(map -> orders.keptIn(map).stream())
                .forEach(reading::trigger));
    }

    private static String namespaceOf(Ref.Id source) {
        return source.key().namespace();
    }

    /** The result ConfigMap that this child is, or that it asks to have renewed. */
    private Optional<Key> resultsBehind(Header child) {
        if (child.ref().kind().equals(Kind.CONFIG_MAP.kind())) {
            return Optional.of(child.key());
        }
        return Optional.ofNullable(child.owner())
                .filter(owner -> owner.kind().equals(Kinds.CRON_JOB.kind()))
                .flatMap(owner -> children.get(Kinds.CRON_JOB, owner.key()))
                .map(Header::owner)
                .flatMap(fitting -> orders.fittingJobs().get(fitting.key()))
                .map(FittingJobObject::results);
    }

    private void operate(List<Informer<?>> ownKinds, Pipeline<Ref.Id> publishing) {
        Map<String, ChildReconciler<?>> byKind = Map.of(
                Kinds.IHPA.kind(),
                ihpaReconciler,
                Kinds.FITTING_JOB.kind(),
                fittingReconciler,
                Kinds.ESTIMATOR.kind(),
                estimatorReconciler);
        children.onChange(child -> Stream.concat(Stream.of(child.ref()), Stream.ofNullable(child.owner()))
                .forEach(object -> Optional.ofNullable(byKind.get(object.kind()))
                        .ifPresent(reconciler -> reconciler.wake(object.key()))));
        orders.fittingJobs().listen(change -> forgetIfGone(change, Kinds.FITTING_JOB));
        orders.estimators().listen(change -> forgetIfGone(change, Kinds.ESTIMATOR));
        services.pipelines()
                .<String>of(Scaler.PREDICTIVE, "IHPA operator")
                .needs(ownKinds)
                .needs(List.of(incumbent))
                .stuckAfter(Pulse.LONG)
                .start((_, _) -> {
                    SlimSerialization.warmUp(services.platform().client());
                    services.platform().operator().start();
                    SdkTimer.letSleep(services.platform().operator());
                    attach(publishing);
                    return Pass.Result.GONE;
                })
                .trigger("its start");
    }

    /** Only once the operator runs: a start that fails drops the work under way, and the SDK never takes those objects up again. */
    private void attach(Pipeline<Ref.Id> publishing) {
        ihpaReconciler.attach(key -> {
            Optional<Duration> again = steerer.reconcile(key);
            publishing.trigger(Orders.idOfIhpa(key));
            return again;
        });
        services.pauses().onChange(() -> steerer.offCourse().forEach(ihpaReconciler::wake));
        fittingReconciler.attach(reconciliation::fittingJob);
        estimatorReconciler.attach(reconciliation::estimator);
        orders.ihpas().table().keys().forEach(ihpaReconciler::wake);
        orders.fittingJobs().table().keys().forEach(fittingReconciler::wake);
        orders.estimators().table().keys().forEach(estimatorReconciler::wake);
    }

    private void forgetIfGone(Change<?> change, Kind kind) {
        Ref.Id id = new Ref.Id(kind.kind(), change.key());
        if (!orders.exists(id)) {
            services.journal().forget(id);
        }
    }

    private static ChildReconciler<?> reconciler(Class<? extends ChildReconciler<?>> type) {
        return Arc.container().select(type).get();
    }
}
