package dev.trimtab.scaler.vertical.live;

import static dev.trimtab.scaler.vertical.live.Scenario.CHECKPOINT;
import static dev.trimtab.scaler.vertical.live.Scenario.VPA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.prometheus.Trust;
import dev.trimtab.testing.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The webhook and the stored objects, when they are deleted, corrupt, newer than we are, or odd. */
@Tag("native")
class OddInputsIT {
    private static final String WEBHOOKS = "MutatingWebhookConfiguration";

    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;
    static Scenario history;
    static Scenario corrupt;
    static Scenario newer;
    static Instant started;

    @BeforeAll
    static void start() {
        started = Instant.ofEpochSecond(Instant.now().getEpochSecond());
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        cluster.addNodes(2);
        history = Scenario.in(cluster, "history")
                .deploy(2, "{requests: {cpu: 587m, memory: 2430Mi}}", "cpu=500m", "memory=300Mi")
                .vpa("Recreate", "");
        history.checkpoint("app", "v3", started);
        history.checkpoint("gone", "v3", started);
        corrupt = Scenario.in(cluster, "corrupt").deploy(1, "{}", "cpu=500m").vpa("Off", "");
        corrupt.checkpoint("app", "v9", started);
        loosenSchema();
        newer = Scenario.in(cluster, "newer").deploy(1, "{}", "cpu=500m");
        cluster.await("the newer schema", () -> newer.vpa("Someday", "novelty: 1"));
        controller = cluster.startController(
                "--scalers=vertical",
                "--metrics-interval=1s",
                "--recommender-interval=1s",
                "--updater-interval=1s",
                "--checkpoints-gc-interval=2s");
        cluster.await(
                "the webhook is registered", () -> assertThat(controller.log()).contains("WebhookRegistered"));
    }

    @Test
    void aCorruptCheckpointIsReportedAndLeftWhileAnOrphanIsSwept() {
        cluster.await(
                "the sweep",
                () -> assertThat(cluster.get(CHECKPOINT, "history/gone-main").isMissingNode())
                        .isTrue());
        cluster.await(
                "the Warning",
                () -> assertThat(cluster.eventReasons(CHECKPOINT, "corrupt/app-main"))
                        .contains("Unreadable"));
        cluster.await(
                "a recommendation",
                () -> assertThat(corrupt.advice().at("/target/cpu").asText()).isEqualTo("587m"));

        assertThat(cluster.get(CHECKPOINT, "corrupt/app-main")
                        .at("/status/version")
                        .asText())
                .isEqualTo("v9");
    }

    @Test
    void anUnknownModeIsReportedAndServedOnceCorrectedAndAnExtraFieldSurvives() {
        cluster.await(
                "the Warning",
                () -> assertThat(cluster.eventReasons(VPA, newer.name())).contains("Unreadable"));
        assertThat(newer.writes()).isEmpty();

        cluster.patch(VPA, newer.name(), "{spec: {updatePolicy: {updateMode: 'Off'}}}");
        cluster.await(
                "a recommendation",
                () -> assertThat(newer.advice().at("/target/cpu").asText()).isEqualTo("587m"));
        assertThat(newer.vpa().at("/spec/novelty").asInt()).isOne();
    }

    @Test
    void aDeletedOrChangedWebhookIsRepaired() {
        JsonNode first = cluster.get(WEBHOOKS, "trimtab");
        assertThat(Fields.labels(first)).containsEntry("app.kubernetes.io/managed-by", "trimtab");
        assertThat(first.path("webhooks"))
                .hasSize(3)
                .allMatch(hook -> hook.path("failurePolicy").asText().equals("Ignore")
                        && hook.path("timeoutSeconds").asInt() == 3);

        cluster.delete(WEBHOOKS, "trimtab");
        cluster.await(
                "it is back",
                () -> assertThat(cluster.get(WEBHOOKS, "trimtab").path("webhooks"))
                        .isEqualTo(first.path("webhooks")));
        cluster.patch(WEBHOOKS, "trimtab", "{webhooks: []}");
        cluster.await(
                "it is whole",
                () -> assertThat(cluster.get(WEBHOOKS, "trimtab").path("webhooks"))
                        .isEqualTo(first.path("webhooks")));
    }

    /** The unpatched twin has no owner, and so no VPA. */
    @Test
    void theApiServerAcceptsEveryPodThatItWouldHaveAcceptedUnpatched() {
        Random random = new Random(7);
        int patched = 0;
        List<RandomPods> cases = IntStream.range(0, 8)
                .mapToObj(index -> new RandomPods(random, "random-" + index))
                .toList();
        for (RandomPods each : cases) {
            cluster.createNamespace(each.namespace());
            cluster.apply(each.rules());
            new Scenario(cluster, each.namespace())
                    .deploy(0, "{}")
                    .vpa("Initial", "recommenders: [{name: test}], " + each.policy());
            cluster.patchStatus(VPA, each.namespace() + "/app", each.status());
        }
        for (RandomPods each : cases) {
            String namespace = each.namespace();
            cluster.await("the quota and the account", () -> {
                assertThat(cluster.get("ResourceQuota", namespace + "/app")
                                .at("/status/used")
                                .isObject())
                        .isTrue();
                assertThat(cluster.list("ReplicaSet", namespace)).isNotEmpty();
            });
            JsonNode owner = cluster.list("ReplicaSet", namespace).getFirst();
            for (int trial = 0; trial < 15; trial++) {
                ObjectNode pod = each.pod();
                Reply plain = dryRun(pod);
                pod.withObjectProperty("metadata")
                        .putArray("ownerReferences")
                        .addObject()
                        .put("apiVersion", "apps/v1")
                        .put("kind", "ReplicaSet")
                        .put("controller", true)
                        .put("name", Fields.key(owner).name())
                        .put("uid", Fields.uid(owner));
                Reply sized = dryRun(pod);
                if (plain.ok()) {
                    assertThat(sized.ok())
                            .as("%s%n%s%n%s%n%s", sized.problem(), pod, each.rules(), each.status())
                            .isTrue();
                    patched += sized.body().at("/metadata/annotations").has("vpaUpdates") ? 1 : 0;
                }
            }
        }
        assertThat(patched).as("pods that were changed").isGreaterThan(20);
    }

    @Test
    void theWebhookAdmitsAPodThatItCannotReadAndLimitsBodies() throws Exception {
        String review = Json.documents(
                        "{request: {uid: u, kind: {kind: Pod}, operation: CREATE, object: {metadata: {creationTimestamp: never}}}}")
                .getFirst()
                .toString();
        try (HttpClient client =
                HttpClient.newBuilder().sslContext(Trust.INSECURE.context()).build()) {
            assertThat(post(client, review).body()).contains("\"allowed\":true").doesNotContain("patch");
            for (String broken : List.of("", " ", "{", "{\"request\": [", "{\"request\": {\"uid\":", "[1,", "null")) {
                assertThat(post(client, broken).statusCode()).as(broken).isEqualTo(400);
            }
        }
    }

    private static HttpResponse<String> post(HttpClient client, String body) throws IOException, InterruptedException {
        return client.send(
                HttpRequest.newBuilder(URI.create("https://localhost:" + controller.httpsPort() + WebhookRoute.PATH))
                        .header("Content-Type", ApiServer.JSON)
                        .timeout(Duration.ofSeconds(30))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static Reply dryRun(JsonNode pod) {
        return cluster.api()
                .send(
                        "POST",
                        Kind.POD.path(Fields.key(pod).namespace()) + "?dryRun=All",
                        ApiServer.JSON,
                        pod,
                        Duration.ofSeconds(30));
    }

    private static void loosenSchema() {
        cluster.send(
                "PATCH",
                cluster.path("CustomResourceDefinition", "verticalpodautoscalers.autoscaling.k8s.io"),
                "application/json-patch+json",
                Json.array()
                        .add(Json.documents(
                                        "{op: replace, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec, value: {type: object, x-kubernetes-preserve-unknown-fields: true}}")
                                .getFirst()));
    }
}
