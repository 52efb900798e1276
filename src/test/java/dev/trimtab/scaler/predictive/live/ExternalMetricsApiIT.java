package dev.trimtab.scaler.predictive.live;

import static dev.trimtab.scaler.predictive.IhpaManifests.CPU;
import static dev.trimtab.scaler.predictive.IhpaManifests.IHPA;
import static dev.trimtab.scaler.predictive.IhpaManifests.PROMETHEUS;
import static dev.trimtab.scaler.predictive.IhpaManifests.ihpa;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.plane.PlaneAuthorities;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.serving.Credential;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The external metrics API changes hands: to a standby, to another program, and back. */
@Tag("native")
class ExternalMetricsApiIT extends PredictiveScenarios {
    @Test
    void forecastsReachTheHpaWhoeverHoldsTheApi() {
        cluster.await(
                "the forecasts scale",
                () -> assertThat(List.of("rush/web", "embedded/web")).allMatch(web -> cluster.replicas(web) == 8));
        aStandbyServesAndALeaderThatStopsOutsideTheClusterLeavesNoDeadApi();
        whereAnotherProgramHoldsTheApiForecastsRaiseMinReplicas();
        onTheOriginalsCrdsAnAnnotationHoldsTheStatus();
        theApiGoesWithTheLastIhpa();
    }

    private static void aStandbyServesAndALeaderThatStopsOutsideTheClusterLeavesNoDeadApi() {
        standby.awaitReady();
        Credential proxy = cluster.sandbox()
                .plane()
                .trust()
                .frontProxy()
                .issue("CN=" + PlaneAuthorities.FRONT_PROXY_CLIENT, List.of("localhost"), Instant.now());
        cluster.await(
                "the standby serves",
                () -> assertThat(direct(
                                standby,
                                proxy,
                                "system:serviceaccount:kube-system:horizontal-pod-autoscaler",
                                metricPath("p1", "queue.depth") + "?labelSelector=queue%3Djobs"))
                        .isEqualTo(200));
        String history = cluster.get("ConfigMap", "embedded/ihpa-web-cpu-history")
                .at("/binaryData/values")
                .asText();
        String uid = Fields.uid(cluster.get("APIService", API));

        controller.stop();
        controller = standby;
        assertThat(Fields.uid(cluster.get("APIService", API))).isNotEqualTo(uid);
        assertThat(cluster.get("ConfigMap", "embedded/ihpa-web-cpu-history")
                        .at("/binaryData/values")
                        .asText()
                        .length())
                .isGreaterThan(history.length());
        cluster.await(
                "the standby takes over",
                () -> assertThat(cluster.api()
                                .get(metricPath("rush", TWIN))
                                .body()
                                .at("/items/0/value")
                                .asText())
                        .matches("7\\d+[Mk]?"));
    }

    private static void whereAnotherProgramHoldsTheApiForecastsRaiseMinReplicas() {
        cluster.sandbox().metrics().external();

        cluster.await("the floor", () -> {
            JsonNode hpa = cluster.get(HPA, "rush/ihpa-web");
            assertThat(hpa.at("/spec/minReplicas").asInt()).isEqualTo(8);
            assertThat(hpa.at("/spec/metrics")).hasSize(1);
            assertThat(Fields.annotations(hpa)).containsEntry("trimtab.dev/declared-min-replicas", "2");
            assertThat(cluster.get(IHPA, "rush/web").at("/status/route").asText())
                    .isEqualTo("MinReplicas");
        });
        backend.serve("namespace=\"rush\"", _ -> 0.15);
        cluster.kubectl("create", "job", "now", "--from=cronjob/ihpa-web-cpu", "-n", "rush");
        cluster.await(
                "it comes down again",
                () -> assertThat(cluster.replicas("rush/web")).isEqualTo(2));
        assertThat(cluster.get("APIService", API).at("/spec/service/name").asText())
                .doesNotStartWith("trimtab");
    }

    private static void onTheOriginalsCrdsAnAnnotationHoldsTheStatus() {
        cluster.kubectl("patch", "crd", "estimators.ihpa.ake.cyberagent.co.jp", "--type=json", "-p", """
                [{"op": "remove", "path": "/spec/versions/0/subresources"},
                 {"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/status", "value": {"type": "object"}}]""");
        cluster.delete("APIService", API);
        cluster.createNamespace("old");
        backend.serve("namespace=\"old\"", _ -> 3);
        cluster.apply(ihpa("old", PROMETHEUS, 1, 10, CPU));

        cluster.await(
                "it is served",
                () -> assertThat(cluster.api()
                                .get(metricPath("old", TWIN))
                                .body()
                                .at("/items/0/value")
                                .asText())
                        .isEqualTo("3G"));
        assertThat(Fields.annotations(cluster.get("Estimator", "old/ihpa-web-cpu")))
                .containsKey("trimtab.dev/status");
    }

    private static void theApiGoesWithTheLastIhpa() {
        cluster.list(IHPA, "")
                .forEach(ihpa -> cluster.delete(IHPA, Fields.key(ihpa).toString()));

        cluster.await(
                "no APIService",
                () -> assertThat(cluster.get("APIService", API).isMissingNode()).isTrue());
        cluster.await("no series", () -> assertThat(controller.metrics()).doesNotContain("trimtab_forecast_value{"));
    }
}
