package dev.trimtab.predictive.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trimtab.actuation.Authority;
import dev.trimtab.actuation.InstallationOwner;
import dev.trimtab.actuation.RateLimit;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.Reading;
import dev.trimtab.predictive.live.children.Children;
import dev.trimtab.predictive.live.external.ApiServiceObject;
import dev.trimtab.predictive.live.external.Registration;
import dev.trimtab.predictive.live.objects.EstimatorObject;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Trainings;
import dev.trimtab.predictive.source.datadog.KeyStore;
import dev.trimtab.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.reporting.Journal;
import dev.trimtab.serving.Endpoint;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An answer leaves the journal when its question no longer arises, or {@code explain} would give it for good. */
class StandingAnswersTest {
    private static final Instant NOW = Instant.parse("2026-03-10T09:00:00Z");
    private static final Duration INTERVAL = Duration.ofSeconds(30);
    private static final Ref WEB = Kinds.IHPA.ref(new Key("shop", "web"), "w");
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

        assertThat(journal.standing()).isEmpty();
    }

    @Test
    void aFailedSubmissionIsForgottenOnceThereIsNoForecastToSubmit() {
        submitAfterAFailure("datadog");

        assertThat(journal.standing()).isEmpty();
    }

    @Test
    void aFailedTrainingIsForgottenOnceAFittingImageTrainsInOurPlace() {
        Orders orders = watching(IHPA.formatted("prometheus", "own"));
        Children children = new Children(cluster, writes, orders);
        ResultMaps results = new ResultMaps(cluster.api(), writes, orders, children);
        stand(WEB, PredictiveReason.TRAINING_FAILED, TrainingPass.topicOf(new Key("shop", "ihpa-web-cpu")));

        new TrainingPass(orders, new Forecasts(orders), sources(), results, children, journal, () -> NOW, _ -> {})
                .run(WEB.id(), NOW);

        assertThat(journal.standing()).isEmpty();
    }

    @Test
    void theRouteIsForgottenWithTheLastIhpa() {
        Orders orders = watching("");
        stand(Decision.wholeScaler(Scaler.PREDICTIVE), PredictiveReason.RAISING_MIN_REPLICAS, "route");

        new Registration(
                        cluster,
                        writes,
                        journal,
                        new Endpoint("kube-system", "", 8000),
                        new Registration.Offer.None("it is off"),
                        new InstallationOwner(cluster, "trimtab", () -> NOW),
                        orders.ihpas())
                .run(ApiServiceObject.KEY, NOW);

        assertThat(journal.standing()).isEmpty();
    }

    @Test
    void aReadingThatIsNotRenewedStopsBeingCurrent() {
        Order order = watching(IHPA.formatted("prometheus", "")).get(WEB.id()).orElseThrow();
        Track track = new Track(Track.Premise.of(order, order.twins().getFirst()));
        track.learn(known -> known.observed(List.of(new Reading(NOW, 1))));
        track.expires = NOW.plus(INTERVAL);

        assertThat(track.knowledge(NOW).current(NOW)).isPresent();
        assertThat(track.knowledge(track.expires).current(track.expires)).isEmpty();
        assertThat(track.knowledge(track.expires).outage().cause()).contains("too old");
    }

    private void submitAfterAFailure(String provider) {
        Orders orders = watching(IHPA.formatted(provider, ""));
        stand(WEB, PredictiveReason.SUBMISSION_FAILED, "submission");
        new SubmissionPass(orders, new Forecasts(orders), sources(), writes, journal, INTERVAL).run(WEB.id(), NOW);
    }

    private void stand(Ref subject, PredictiveReason reason, String topic) {
        journal.record(Decision.hold(NOW, Scaler.PREDICTIVE, subject, reason, "From before")
                .onTopic(topic));
    }

    private Orders watching(String ihpas) {
        String list = "metadata: {resourceVersion: '1'}\nitems: [" + ihpas.replace('\n', ' ') + "]";
        server.answer(call -> call.path().contains(Kinds.IHPA.plural() + "?limit")
                ? MockApiServer.json(Json.documents(list).getFirst())
                : MockApiServer.status(404, "not found"));
        Orders orders = new Orders(
                cluster, new Trainings(Set.of("*")), cluster.watch(Query.all(Kinds.ESTIMATOR), EstimatorObject::read));
        await().atMost(Duration.ofSeconds(30)).until(orders.ihpas()::synced);
        assertThat(orders.ihpas().unreadable()).isEmpty();
        return orders;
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
