package dev.trimtab.scaler.predictive.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.InstallationOwner;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.external.ApiServiceObject;
import dev.trimtab.scaler.predictive.live.external.ApiServiceRegistration;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.source.datadog.KeyStore;
import dev.trimtab.scaler.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Trainings;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An answer leaves the journal when its question no longer arises, or {@code explain} would give it for good. */
class StaleDecisionsTest {
    private static final Instant NOW = Instant.parse("2026-03-10T09:00:00Z");
    private static final Duration INTERVAL = Duration.ofSeconds(30);
    private static final Ref WEB = PredictiveKinds.IHPA.ref(new Key("shop", "web"), "w");
    private static final String IHPA = """
            {metadata: {namespace: shop, name: web, uid: w}, spec: {metricProvider: {name: %s}, template: {spec: {
              scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5,
              metrics: [{type: Resource, resource: {name: cpu, target: {averageUtilization: 50}},
                         fittingJob: {image: '%s'}}]}}}}
            """;

    private final MockApiServer server = new MockApiServer();
    private final Cluster cluster = new Cluster(server.api());
    private final Writes writes = new Writes(server.api(), Authority.ALWAYS, new RateLimit(100, 100));
    private final Journal journal = new Journal(Set.of());

    @AfterEach
    void stop() {
        cluster.close();
        server.close();
    }

    @Test
    void aFailedSubmissionIsForgottenOnceTheProviderIsNotDatadog() {
        submitAfterAFailure("prometheus");

        assertThat(journal.latest()).isEmpty();
    }

    @Test
    void aFailedSubmissionIsForgottenOnceThereIsNoForecastToSubmit() {
        submitAfterAFailure("datadog");

        assertThat(journal.latest()).isEmpty();
    }

    @Test
    void aFailedTrainingIsForgottenOnceAFittingImageTrainsInOurPlace() {
        ForecastRequests requests = watching(IHPA.formatted("prometheus", "own"));
        Children children = new Children(cluster, requests);
        ResultMaps results = new ResultMaps(cluster.api(), writes, requests, children);
        stand(WEB, PredictiveReason.TRAINING_FAILED, TrainingPass.topicOf(new Key("shop", "ihpa-web-cpu")));

        new TrainingPass(requests, new Forecasts(requests), sources(), results, children, journal, () -> NOW, _ -> {})
                .run(WEB.id(), NOW);

        assertThat(journal.latest()).isEmpty();
    }

    @Test
    void theRouteIsForgottenWithTheLastIhpa() {
        ForecastRequests requests = watching("");
        stand(Decision.wholeScaler(Scaler.PREDICTIVE), PredictiveReason.RAISING_MIN_REPLICAS, "route");

        new ApiServiceRegistration(
                        cluster,
                        writes,
                        journal,
                        new Endpoint("kube-system", "", 8000),
                        new ApiServiceRegistration.Offer.None("it is off"),
                        new InstallationOwner(cluster, "trimtab", () -> NOW),
                        requests.ihpas())
                .run(ApiServiceObject.KEY, NOW);

        assertThat(journal.latest()).isEmpty();
    }

    @Test
    void aReadingThatIsNotRenewedStopsBeingCurrent() {
        ForecastRequest request =
                watching(IHPA.formatted("prometheus", "")).get(WEB.id()).orElseThrow();
        MetricState track =
                new MetricState(MetricState.Premise.of(request, request.twins().getFirst()));
        track.learn(known -> known.observed(List.of(new MetricSample(NOW, 1))));
        track.expires = NOW.plus(INTERVAL);

        assertThat(track.knowledge(NOW).current(NOW)).isPresent();
        assertThat(track.knowledge(track.expires).current(track.expires)).isEmpty();
        assertThat(track.knowledge(track.expires).outage().cause()).contains("too old");
    }

    private void submitAfterAFailure(String provider) {
        ForecastRequests requests = watching(IHPA.formatted(provider, ""));
        stand(WEB, PredictiveReason.SUBMISSION_FAILED, "submission");
        new SubmissionPass(requests, new Forecasts(requests), sources(), writes, journal, INTERVAL).run(WEB.id(), NOW);
    }

    private void stand(Ref subject, PredictiveReason reason, String topic) {
        journal.record(Decision.hold(NOW, Scaler.PREDICTIVE, subject, reason, "From before")
                .onTopic(topic));
    }

    private ForecastRequests watching(String ihpas) {
        String list = "metadata: {resourceVersion: '1'}\nitems: [" + ihpas.replace('\n', ' ') + "]";
        server.answer(call -> call.path().contains(PredictiveKinds.IHPA.plural() + "?limit")
                ? MockApiServer.json(Json.documents(list).getFirst())
                : MockApiServer.status(404, "not found"));
        ForecastRequests requests = new ForecastRequests(
                cluster,
                new Trainings(Set.of("*")),
                cluster.watch(Query.all(PredictiveKinds.ESTIMATOR), EstimatorObject::read));
        await().atMost(Duration.ofSeconds(30)).until(requests.ihpas()::synced);
        assertThat(requests.ihpas().unreadable()).isEmpty();
        return requests;
    }

    private Sources sources() {
        return new Sources(
                new PredictiveConfig(null, null, false, Set.of(), INTERVAL, Duration.ZERO),
                new EmbeddedSource(cluster.api(), cluster.view(), writes, INTERVAL),
                new KeyStore(cluster.api()),
                () -> "cluster",
                () -> NOW);
    }
}
