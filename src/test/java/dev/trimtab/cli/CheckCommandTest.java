package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static final String HPA = """
            ---
            apiVersion: autoscaling/v2
            kind: HorizontalPodAutoscaler
            metadata: {name: %s}
            spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: %s}
            """;
    private static final String VPA = """
            ---
            apiVersion: autoscaling.k8s.io/v1
            kind: VerticalPodAutoscaler
            metadata: {name: %s}
            spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, %s}
            """;

    @TempDir
    Path folder;

    @Test
    void aFlagIsRefusedExactlyWhenRunWouldRefuseIt() throws IOException {
        JsonNode report = check(1, workload("ca", """
                image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.0, command: [./cluster-autoscaler],
                args: [--cloud-provider=gce, --expander=grpc, --max-nodes-total, "40", --scan-interval=soon, --logtostderr,
                  --estimator=binpacking, --enable-provisioning-requests, --skip-nodes-with-local-storage=false, --made-up=1]"""));

        assertThat(verdicts(report.at("/programs/0/flags")))
                .containsExactly(
                        "refused --cloud-provider=gce",
                        "refused --expander=grpc",
                        "honoured --max-nodes-total=40",
                        "refused --scan-interval=soon",
                        "changed --logtostderr",
                        "changed --estimator=binpacking",
                        "refused --enable-provisioning-requests",
                        "honoured --skip-nodes-with-local-storage=false",
                        "refused --made-up=(hidden)");
        assertThat(runFlags(report)).containsExactly("--max-nodes-total=40", "--skip-nodes-with-local-storage=false");
    }

    @Test
    void aProvidersFilesAndCredentialsNeedNotBeOnThisMachine() throws IOException {
        JsonNode report = check(
                1,
                workload("ca", """
                image: example.com/cluster-autoscaler-xelon,
                args: [--cloud-provider=xelon, --cloud-config=/absent.json, "--nodes=1:5:a", "--nodes=9:2:b", "--nodes=1:3:c"]""")
                        + workload(
                                "rec",
                                "image: vpa-recommender, args: [--prometheus-address=http://p, --prometheus-bearer-token-file=/absent]"));

        assertThat(verdicts(report.at("/programs/0/flags")))
                .containsExactly(
                        "honoured --cloud-provider=xelon",
                        "changed --cloud-config=/absent.json",
                        "honoured --nodes=1:5:a",
                        "refused --nodes=9:2:b",
                        "honoured --nodes=1:3:c");
        assertThat(runFlags(report))
                .contains("--nodes=1:5:a", "--nodes=1:3:c", "--prometheus-bearer-token-file=/absent");
    }

    @Test
    void aScriptIsReadAsAShellWouldAndTheCommandIsQuotedForOne() throws IOException {
        String manifest = workload("vpa-x", """
                image: mirror/tools, env: [{name: M, value: "0.2"}], command: [/bin/sh, -ec],
                args: ["echo --no; exec /recommender --recommendation-margin-fraction $M \\\\\\n --metric-for-pod-labels='up{job=\\"a b\\"}' --leader-elect=false >>/log 2>&1 # --nor"]""") + workload("other", "image: shop, command: [/updater, --anything]");

        assertThat(Invocation.of("check", write(manifest)).success())
                .contains(
                        "  trimtab run --recommendation-margin-fraction=0.2 '--metric-for-pod-labels=up{job=\"a b\"}'\n")
                .doesNotContain("--no", "--anything");
    }

    @Test
    void noSecretIsPrinted() throws IOException {
        Path file = write(workload("rec", """
                image: vpa-recommender, env: [{name: API_TOKEN, value: hunter2}],
                args: [--password, hunter2, --prometheus-bearer-token=hunter2, "--prometheus-address=http://u:hunter2@p",
                  --unknown, hunter2, "--username=$(API_TOKEN)"]""") + """
                ---
                apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
                kind: IntelligentHorizontalPodAutoscaler
                metadata: {name: a}
                spec: {metricProvider: {datadog: hunter2}}
                ---
                {kind: Secret, stringData: {a: "hunter2}
                """);

        for (String format : List.of("text", "json")) {
            Invocation check = Invocation.of("check", "-f", file, "-o", format);
            assertThat(check.out() + check.err())
                    .contains("--password=(hidden)", "TRIMTAB_PASSWORD", "metricProvider")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aBadDocumentIsNamedWithItsLineAndStopsNoOther() throws IOException {
        Files.writeString(
                folder.resolve("list.json"),
                "{\n\t\"kind\": \"List\", \"items\": [7, "
                        + Json.documents(HPA.formatted("listed", 2)).getFirst() + "]}");
        JsonNode report = check(
                1,
                HPA.formatted("first", 0) + "---\na: b\n  c: d\n---\n&a [*a]\n"
                        + VPA.formatted("last", "updatePolicy: {updateMode: InPlace}")
                        + HPA.formatted("&n aliased", 3).replace("name: web", "name: *n"));

        assertThat(verdicts(report.path("objects")))
                .containsExactly(
                        "honoured HorizontalPodAutoscaler default/listed",
                        "refused HorizontalPodAutoscaler default/first",
                        "changed VerticalPodAutoscaler default/last",
                        "honoured HorizontalPodAutoscaler default/aliased");
        assertThat(report.path("unread").findValuesAsText("subject"))
                .map(subject -> subject.replace(folder + "/", ""))
                .containsExactly("list.json, line 1, item 1", "manifest.yaml, line 8", "manifest.yaml, line 9");
        assertThat(Invocation.of("check", folder.resolve("absent.yaml")).refusal())
                .contains("absent.yaml");
    }

    @Test
    void eachKindOfConflictIsAWarning() throws IOException {
        JsonNode report = check(
                0,
                workload(
                                "rec",
                                "image: vpa-recommender, args: [--kube-api-qps=5, --recommender-interval=60s, --feature-gates=InPlace=true]")
                        + workload(
                                "upd",
                                "image: vpa-updater, args: [--kube-api-qps=9, --recommender-interval=1m, --feature-gates=PerVPAConfig=true]")
                        + workload(
                                "web",
                                "image: x, command: [/pod_nanny, --deployment=web, --container=main, --cpu=1, --threshold=5]")
                        + HPA.formatted("one", 3) + HPA.formatted("two", 3)
                        + VPA.formatted("size", "updatePolicy: {updateMode: InPlace}")
                        + VPA.formatted("advice", "updatePolicy: {updateMode: 'Off'}") + """
                ---
                kind: APIService
                metadata: {name: v1beta1.external.metrics.k8s.io}
                spec: {service: {namespace: keda, name: adapter}}
                """);

        assertThat(Fields.texts(report.path("conflicts")))
                .satisfiesExactly(
                        text -> assertThat(text).contains("--kube-api-qps=5", "--kube-api-qps=9"),
                        text -> assertThat(text)
                                .contains("default/one and", "set the replicas of Deployment default/web"),
                        text -> assertThat(text).contains("default/one", "default/size", "cpu"),
                        text -> assertThat(text).contains("default/two", "default/size", "cpu"),
                        text -> assertThat(text).contains("addon-resizer", "default/size", "container main"),
                        text -> assertThat(text).contains("keda/adapter"));
        assertThat(verdicts(report.path("objects"))).contains("honoured VerticalPodAutoscaler default/size");
        assertThat(runFlags(report))
                .containsExactly(
                        "--kube-api-qps=5",
                        "--recommender-interval=60s",
                        "--feature-gates=InPlace=true",
                        "--feature-gates=PerVPAConfig=true");
    }

    @Test
    void theShippedExamplesHaveNothingRefused() {
        assertThat(Invocation.of("check", "deploy/examples").success())
                .contains("changed   IntelligentHorizontalPodAutoscaler predictive/shop", "--prometheus-url");
    }

    private static String workload(String name, String container) {
        return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name
                + "}, spec: {template: {spec: {containers: [{name: c, " + container + "}]}}}}\n";
    }

    private Path write(String manifest) throws IOException {
        return Files.writeString(folder.resolve("manifest.yaml"), manifest);
    }

    private JsonNode check(int status, String manifest) throws IOException {
        write(manifest);
        Invocation check = Invocation.of("check", folder, "-o", "json");
        assertThat(check.status()).as(check.out() + check.err()).isEqualTo(status);
        return Json.MAPPER.readTree(check.out());
    }

    private static List<String> verdicts(JsonNode findings) {
        return Fields.list(
                findings,
                finding -> finding.path("verdict").asText() + " "
                        + finding.path("subject").asText());
    }

    private static List<String> runFlags(JsonNode report) {
        return Fields.texts(report.path("runFlags"));
    }

    @Test
    void kustomizesOwnFilesAreSkipped() throws IOException {
        Files.writeString(folder.resolve("kustomization.yaml"), "resources: [manifest.yaml]\n");
        Files.writeString(folder.resolve("patch.yaml"), "- {op: replace, path: /spec/maxReplicas, value: 9}\n");

        assertThat(check(0, HPA.formatted("web", 3)).path("unread")).isEmpty();
    }
}
