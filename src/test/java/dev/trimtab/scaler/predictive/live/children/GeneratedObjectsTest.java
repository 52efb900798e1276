package dev.trimtab.scaler.predictive.live.children;

import static dev.trimtab.scaler.predictive.IhpaManifests.CPU;
import static dev.trimtab.scaler.predictive.IhpaManifests.PROMETHEUS;
import static dev.trimtab.scaler.predictive.IhpaManifests.external;
import static dev.trimtab.scaler.predictive.IhpaManifests.fitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trimtab.api.predictive.IntelligentHorizontalPodAutoscaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.PodSpecs;
import dev.trimtab.scaler.predictive.IhpaManifests;
import dev.trimtab.scaler.predictive.live.operator.SlimSerialization;
import dev.trimtab.scaler.predictive.spec.FittingJobObject;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.Names;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Trainings;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneratedObjectsTest {
    private static final Trainings ALLOWED = new Trainings(Set.of("shop"));
    private static final String DATADOG =
            "{name: anything, datadog: {apikey: hush-1, appkey: hush-2, keysFrom: [{secretRef: {name: keys}}]}}";
    private static final PodSpec POD = PodSpecs.read(
            yaml(
                    "{containers: [{name: a, resources: {requests: {cpu: 60m, memory: 100Mi}}}, {name: b, resources: {requests: {cpu: 40m}}}]}"),
            "web");

    @Test
    void namesAndTargetsAreTheOriginals() {
        Ihpa ihpa = read(DATADOG, CPU, CPU.replace("cpu", "memory"), external("nginx.net.request_per_s", null));
        JsonNode metrics = child(ihpa, Kind.HPA).at("/spec/metrics");

        assertThat(ihpa.request().twins())
                .extracting(twin -> twin.key().name())
                .containsExactly("ihpa-web-cpu", "ihpa-web-memory", "ihpa-web-nginx-net-request-per-s");
        assertThat(metrics.findValuesAsText("averageValue")).containsExactly("100", "50M", "52428800", "100");
        assertThat(metrics.at("/5/external/metric"))
                .isEqualTo(
                        yaml(
                                "{name: ake.ihpa.forecasted_nginx_net_request_per_s, selector: {matchLabels: {kube_system_uid: uid, kube_namespace: shop, kube_deployment: web}}}"));
    }

    @Test
    void everyKindOfTargetGivesAValidTwin() {
        Ihpa ihpa = read(
                PROMETHEUS,
                "{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 250m}}}",
                "{type: External, external: {metric: {name: q}, target: {type: Value, value: 7}}}");
        JsonNode metrics = child(ihpa, Kind.HPA).at("/spec/metrics");

        assertThat(metrics.at("/2/external/target")).isEqualTo(yaml("{type: AverageValue, averageValue: 250M}"));
        assertThat(metrics.at("/3/external/target")).isEqualTo(yaml("{type: AverageValue, averageValue: '7'}"));
    }

    @Test
    void behaviorAndMetricsWithoutAHistoryReachTheHpaAsTheyAre() {
        String manifest = IhpaManifests.ihpa(
                        "shop",
                        PROMETHEUS,
                        1,
                        5,
                        CPU.replace("cpu", "example.com-gpu"),
                        "{type: Pods, pods: {metric: {name: p}}}")
                + "      behavior: {scaleDown: {selectPolicy: Disabled}}\n";
        Ihpa ihpa = Ihpa.read(yaml(manifest), ALLOWED);

        assertThat(child(ihpa, Kind.HPA).path("spec")).isEqualTo(yaml(manifest).at("/spec/template/spec"));
        assertThat(child(ihpa, PredictiveKinds.ROLE).path("rules"))
                .as("a rule without names would grant every ConfigMap")
                .isEmpty();
    }

    @Test
    void metricsOfOneNameGetTwinsThatSelectOnlyThemselves() {
        List<Twin> twins = read(
                        PROMETHEUS,
                        external("q", "{matchLabels: {a: one}}"),
                        external("q", "{matchExpressions: [{key: a, operator: Exists}]}"))
                .request()
                .twins();

        assertThat(twins).extracting(Twin::key).hasSize(2).doesNotHaveDuplicates();
        assertThat(Selector.matching(twins.getFirst().tags())
                        .matches(twins.getLast().tags()))
                .isFalse();
    }

    @Test
    void longNamesFitTheirKinds() {
        Ihpa ihpa = read(PROMETHEUS, external("pubsub.googleapis.com|subscription|num_undelivered_messages", null));

        assertThat(Fields.key(fitting(ihpa, ALLOWED).getLast()).name())
                .hasSize(52)
                .matches("[a-z0-9-]+");
    }

    @Test
    void aFittingImageGetsTheContractAndNoChildGetsAKey() {
        Ihpa ihpa = read(
                DATADOG,
                fitted(
                        external("mysql.rows", "{matchLabels: {db: a}}"),
                        "{image: 'own:1', executeOn: 0, seasonality: weekly, customConfig: x, backoffLimit: 2, volumes: [{name: scratch, emptyDir: {}}]}"));
        List<JsonNode> children = fitting(ihpa, ALLOWED);
        JsonNode pod = children.getLast().at("/spec/jobTemplate/spec/template/spec");

        assertThat(yaml(children.getFirst().at("/data/config.json").asText())).isEqualTo(yaml("""
                {provider: {datadog: {apikey: '', appkey: ''}}, targetMetricsName: 'sum:mysql.rows', targetTags: {db: a}, seasonality: weekly, customConfig: x,
                 dataConfigMapName: ihpa-web-mysql-rows, dataConfigMapNamespace: shop,
                 changePointDetection: {percentageThreshold: 50, windowSize: 100, trajectoryRows: 50, trajectoryFeatures: 5, testRows: 50, testFeatures: 5, lag: 288}}"""));
        assertThat(children.getLast().at("/spec/schedule").asText()).matches("\\d+ 0 \\* \\* \\*");
        assertThat(pod.path("serviceAccountName").asText()).isEqualTo("ihpa-web");
        assertThat(pod.findValuesAsText("mountPath")).containsExactly("/scratch", "/fittingjob-config");
        assertThat(pod.at("/containers/0/envFrom/0/secretRef/name").asText()).isEqualTo("keys");
        assertThat(Names.dataKey(ihpa.request().twins().getFirst().metric())).isEqualTo("mysql.rows");
        assertThat(children + all(ihpa).toString() + ihpa).doesNotContain("hush");
    }

    @Test
    void elsewhereOrWithTheStockImageNothingOfThePodCounts() {
        String pod = "command: [sh], serviceAccountName: admin, volumes: [{name: v, hostPath: {path: /}}]}";
        JsonNode refused = fitting(
                        read(PROMETHEUS, fitted(CPU, "{image: 'own:1', " + pod)), new Trainings(Set.of("other")))
                .getLast();
        JsonNode stock = fitting(
                        read(
                                PROMETHEUS,
                                fitted(CPU, "{image: 'cyberagentoss/intelligent-hpa-fittingjob:latest', " + pod)),
                        ALLOWED)
                .getLast();

        assertThat(List.of(refused, stock))
                .allSatisfy(cronJob -> assertThat(cronJob.toString())
                        .contains("\"suspend\":true", "\"completions\":0")
                        .doesNotContain("own:1", "admin", "hostPath", "command"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gapMinutes: 20          | gapMinutes: 0                     | spec.estimator.gapMinutes
            gapMinutes: 20          | gapMinutes: 99999999999           | spec.estimator.gapMinutes
            gapMinutes: 20          | mode: none                        | spec.estimator.mode
            maxReplicas: 5          | maxReplicas: 0                    | maxReplicas
            averageUtilization: 50  | averageUtilization: 0             | metrics[0].resource.target
            type: Resource          | type: Guess                       | metrics[0].type
            executeOn: 3            | executeOn: 24                     | metrics[0].fittingJob.executeOn
            executeOn: 3            | changePointDetectionConfig: {lag: 0} | changePointDetectionConfig.lag
            queue: jobs             | queue: 'a"} or up{'               | metrics[1].external.metric.selector
            averageValue: '100'     | averageValue: lots                | metrics[1].external.target.averageValue
            """)
    void aSpecThatCannotBeUsedIsRefusedByItsField(String good, String bad, String field) {
        String manifest = IhpaManifests.ihpa(
                "shop", PROMETHEUS, 1, 5, fitted(CPU, "{executeOn: 3}"), external("q", "{matchLabels: {queue: jobs}}"));

        assertThatThrownBy(() -> Ihpa.read(yaml(manifest.replace(good, bad)), ALLOWED))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(field);
    }

    @Test
    void theOperatorSdkBindsAnObjectWhateverItsSpec() {
        String unreadable = IhpaManifests.ihpa("shop", "{name: [1]}", 1, 5, "7")
                + "status: {observedGeneration: many}\nnewField: 1\n";

        assertThat(new SlimSerialization(new ObjectMapper())
                        .unmarshal(yaml(unreadable).toString(), IntelligentHorizontalPodAutoscaler.class)
                        .getMetadata()
                        .getName())
                .isEqualTo("web");
    }

    private static Ihpa read(String provider, String... metrics) {
        return Ihpa.read(yaml(IhpaManifests.ihpa("shop", provider, 1, 5, metrics)), ALLOWED);
    }

    private static List<JsonNode> all(Ihpa ihpa) {
        Map<Key, Quantity> targets = ihpa.request().twins().stream()
                .collect(Collectors.toMap(
                        Twin::key, twin -> twin.metric().twinTarget(POD).orElseThrow()));
        IhpaChildren children = new IhpaChildren(ihpa, "uid");
        return Stream.of(
                        List.of(
                                children.autoscaler(new HpaSettings(
                                        targets, 1, ihpa.scaling().maxReplicas())),
                                children.serviceAccount(),
                                children.role(),
                                children.roleBinding()),
                        children.estimators(),
                        children.fittingJobs())
                .flatMap(List::stream)
                .map(Json::tree)
                .toList();
    }

    private static JsonNode child(Ihpa ihpa, Kind kind) {
        return all(ihpa).stream()
                .filter(child -> child.path("kind").asText().equals(kind.kind()))
                .findFirst()
                .orElseThrow();
    }

    private static List<JsonNode> fitting(Ihpa ihpa, Trainings trainings) {
        FittingChildren children =
                new FittingChildren(FittingJobObject.read(child(ihpa, PredictiveKinds.FITTING_JOB), trainings));
        return List.of(Json.tree(children.config()), Json.tree(children.cronJob()));
    }

    private static JsonNode yaml(String text) {
        return Json.documents(text).getFirst();
    }
}
