package dev.trimtab.lab.sandbox.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.testing.MonitoringCheck;
import dev.trimtab.testing.TestCluster;
import dev.trimtab.tools.manifests.Installation;
import dev.trimtab.tools.manifests.Rights;
import java.time.Duration;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The five examples, played and checked as {@code trimtab demo --check} does, by a controller that has only the token of
 * the shipped ServiceAccount. An observer with the shipped read-only rights watches all of it.
 */
@Tag("native")
class ExamplesIT {
    private static final String ACCOUNT = "system:serviceaccount:kube-system:trimtab";
    private static final String OBSERVER_ACCOUNT = "system:serviceaccount:kube-system:observer";
    private static final List<String> STORY = new CopyOnWriteArrayList<>();

    @AutoClose
    static TestCluster cluster;

    static ControllerProcess controller;
    static ControllerProcess observer;
    static MonitoringCheck monitoring;
    static List<Examples.Result> results;

    @BeforeAll
    static void play() {
        cluster = TestCluster.start(new SandboxOptions().withAuditLog());
        install();
        Sandbox sandbox = cluster.sandbox();
        Examples examples =
                Examples.prepare(sandbox, List.of(Scaler.values()), new Narrator(STORY::add, InstantSource.system()));
        observer = examples.startController(sandbox.kubeconfigOf("kube-system", "observer"), List.of("--observe"));
        controller = examples.startController(sandbox.kubeconfigOf("kube-system", "trimtab"), List.of());
        monitoring = MonitoringCheck.start(sandbox.workspace(), controller);
        results = examples.play(controller);
    }

    @ParameterizedTest
    @EnumSource
    void eachExampleReachesItsResult(Scaler scaler) {
        Examples.Result result = results.stream()
                .filter(each -> each.scaler() == scaler)
                .findFirst()
                .orElseThrow();
        assertThat(result.passed())
                .as(
                        "%s%n%s%n--- the controller's log ends:%n%s",
                        result.sentence(),
                        String.join("\n", STORY),
                        controller.process().tail(30))
                .isTrue();
        assertThat(STORY)
                .as("a narrated action")
                .anyMatch(line -> line.matches(".{7}" + scaler.label() + " +(?!hold)[a-z].*"));
    }

    @Test
    void theShippedRightsAreEnough() {
        assertThat(cluster.sandbox().plane().writes())
                .anyMatch(write -> write.user().equals(ACCOUNT))
                .noneMatch(write -> write.user().equals(ACCOUNT) && write.code() == 403);
        assertThat(Stream.concat(controller.log().lines(), observer.log().lines()))
                .noneMatch(
                        line -> line.contains("forbidden") || line.contains("HTTP 403") || line.contains("PassFailed"));
    }

    @ParameterizedTest
    @CsvSource({
        "patch,'',nodes,true",
        "list,'',secrets,false",
        "delete,'',nodes,false",
        "delete,'',pods,false",
        "create,rbac.authorization.k8s.io,clusterrolebindings,false"
    })
    void theAccountMayDoOnlyWhatItNeeds(String verb, String group, String resource, boolean allowed) {
        Kind kind = new Kind("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews");
        ObjectNode review = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
        review.putObject("spec")
                .put("user", ACCOUNT)
                .putObject("resourceAttributes")
                .put("namespace", "kube-system")
                .put("verb", verb)
                .put("group", group)
                .put("resource", resource);
        assertThat(cluster.api()
                        .review(kind, review)
                        .body()
                        .at("/status/allowed")
                        .asText())
                .isEqualTo(Boolean.toString(allowed));
    }

    /** The audit log has refused writes too, so read-only rights hide nothing from this. */
    @Test
    void theObserverDecidesAndNeverTriesToWrite() {
        assertThat(cluster.sandbox().plane().writes())
                .noneMatch(write -> write.user().equals(OBSERVER_ACCOUNT));
        assertThat(observer.decisions().stream()
                        .filter(decision -> !decision.subject().kind().equals("Scaler"))
                        .map(DecisionJson::scaler))
                .contains("horizontal", "vertical", "nodes", "resizer", "predictive");
    }

    @Test
    void theDashboardAlertsAndReferenceFitTheMetrics() {
        monitoring.verify();
    }

    private static void install() {
        ChildProcess manifests = cluster.launch(Map.of(), "manifests");
        assertThat(manifests.awaitExit(Duration.ofMinutes(1))).isZero();
        cluster.kubectl("apply", "-f", manifests.logFile().toString());
        cluster.kubectl("apply", "-f", manifests.logFile().toString());
        // The sandbox runs no containers, so these pods would only stand behind the Service and answer nothing.
        cluster.delete("Deployment", "kube-system/trimtab");

        for (JsonNode object : new Installation(
                        "kube-system",
                        null,
                        new Rights(EnumSet.allOf(Scaler.class), true, Set.of()),
                        List.of(),
                        List.of())
                .objects()) {
            if (object.path("kind").asText().matches("ServiceAccount|.*Role.*")) {
                Stream.concat(
                                Stream.of(object.path("metadata"), object.path("roleRef")),
                                object.path("subjects").valueStream())
                        .filter(JsonNode::isObject)
                        .forEach(named -> ((ObjectNode) named).put("name", "observer"));
                cluster.apply(object);
            }
        }
    }
}
