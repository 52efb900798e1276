package dev.trimtab.tools.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.Tool;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real helm and kustomize must give what {@code trimtab manifests} gives. */
class PackagingIT {
    private static final Set<Scaler> ALL = EnumSet.allOf(Scaler.class);
    private static final Tool TEMPLATE =
            Tool.helm().with("template", "any", "deploy/helm/trimtab", "--namespace=kube-system", "--include-crds");

    @Test
    void theChartsDefaultsAreTheCommands() {
        assertThat(helm())
                .containsExactlyInAnyOrderElementsOf(objects("kube-system", null, new Rights(ALL, false, Set.of())));
    }

    @Test
    void theChartsValuesAreTheCommandsFlags() {
        assertThat(helm(
                        "--namespace=ops",
                        "--set=image=example.com/trimtab:1",
                        "--set=scalers={vertical,nodes}",
                        "--set=observeScalers={vertical}",
                        "--set=flags={--v=4}"))
                .containsExactlyInAnyOrderElementsOf(objects(
                        "ops",
                        "example.com/trimtab:1",
                        new Rights(Set.of(Scaler.NODES, Scaler.VERTICAL), false, Set.of(Scaler.VERTICAL)),
                        "--v=4"));
        assertThat(helm("--set=observe=true"))
                .containsExactlyInAnyOrderElementsOf(objects("kube-system", null, new Rights(ALL, true, Set.of())));
    }

    @Test
    void theKustomizeBaseIsTheCommands() {
        assertThat(normalised(
                        Json.documents(Tool.kustomize().run("build", "deploy").success())))
                .containsExactlyInAnyOrderElementsOf(objects("kube-system", null, new Rights(ALL, false, Set.of())));
    }

    @Test
    void theValuesThatEveryChartHasTakeEffect() {
        Map<String, JsonNode> byKind = helm(
                        "--set=replicaCount=3,fullnameOverride=scaler,image.repository=example.com/t,image.tag=7,podAnnotations.a=true,podLabels.b=1",
                        "--set=serviceAccount.annotations.role=arn,serviceMonitor.enabled=true,networkPolicy.enabled=true,resources.limits.memory=200Mi",
                        "--set=networkPolicy.metricsFrom[0].podSelector.matchLabels.app=prometheus,envFrom[0].secretRef.name=keys",
                        "--set=affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key=pool")
                .stream()
                .collect(Collectors.toMap(object -> object.path("kind").asText(), object -> object));

        JsonNode deployment = byKind.get("Deployment");
        assertThat(Stream.of(
                                "/spec/replicas",
                                "/metadata/name",
                                "/spec/template/spec/containers/0/image",
                                "/spec/template/metadata/annotations/a",
                                "/spec/template/metadata/labels/b",
                                "/spec/template/spec/containers/0/resources",
                                "/spec/template/spec/containers/0/envFrom/0/secretRef/name")
                        .map(path -> deployment.at(path).toString()))
                .containsExactly(
                        "3",
                        "\"scaler\"",
                        "\"example.com/t:7\"",
                        "\"true\"",
                        "\"1\"",
                        "{\"limits\":{\"memory\":\"200Mi\"}}",
                        "\"keys\"");
        assertThat(deployment.at("/spec/template/spec/affinity").toString()).contains("pool");
        assertThat(byKind.get("ServiceAccount").at("/metadata/annotations/role").asText())
                .isEqualTo("arn");
        assertThat(byKind.get("ClusterRoleBinding").at("/subjects/0/name").asText())
                .isEqualTo("scaler");
        assertThat(byKind.get("ServiceMonitor").at("/spec/endpoints/0/port").asText())
                .isEqualTo("http");
        assertThat(byKind.get("NetworkPolicy").at("/spec/ingress/1/from").toString())
                .contains("prometheus");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            observ=true;                                          observ
            serviceAccount.anotations.a=b;                        anotations
            scalers={verticle};                                   scalers
            flags={--scan-intervall=5s};                          unknown flag --scan-intervall
            flags={--scan-interval,soon};                         --scan-interval must be a duration
            flags={--cloud-provider=clusterap};                   --cloud-provider must be of
            flags={--expander=cheapest};                          --expander must be of
            flags={--leader-elect=false};                         both replicas would act
            flags={--namespace=other};                            the release's namespace
            flags={--estimator=basic};                            --estimator is not supported
            flags={--password=hunter2};                           TRIMTAB_PASSWORD
            flags={-prometheus-bearer-token,hunter2};             TRIMTAB_PROMETHEUS_BEARER_TOKEN
            flags={--prometheus-header=Authorization=hunter2};    would put a secret
            flags={--prometheus-url=http://me:hunter2@host};      would put a secret
            """)
    void theChartRefusesAMistakeByNameAndQuotesNoSecret(String value, String named) {
        Tool.Result result = TEMPLATE.run("--set=" + value);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(named).doesNotContain("hunter2");
    }

    @Test
    void theChartTakesFlagsInEverySpellingThatTheProgramTakes() {
        List<String> flags = List.of(
                "-v",
                "4",
                "--expendable-pods-priority-cutoff",
                "-5",
                "--own-hpas",
                "--log_dir=/x",
                "--password=$(KEY)",
                "--prometheus-header=X-Scope-OrgID=a",
                "--scan-interval=1m30s",
                "--expander=priority,least-waste");

        assertThat(helm("--set-json=flags=" + Json.tree(flags)))
                .containsExactlyInAnyOrderElementsOf(
                        objects("kube-system", null, new Rights(ALL, false, Set.of()), flags.toArray(String[]::new)));
    }

    @Test
    void xelonsBaseUsesTheSecondVersionOfItsApiWithoutAPatch() {
        assertThat(Json.documents(Tool.kustomize().run("build", "deploy/xelon").success()).stream()
                        .map(object -> object.at("/spec/template/spec/containers/0/env/0"))
                        .filter(JsonNode::isObject))
                .singleElement()
                .hasToString("{\"name\":\"XELON_BASE_URL\",\"value\":\"https://hq.xelon.ch/api/v2/\"}");
    }

    private static List<JsonNode> objects(String namespace, String image, Rights rights, String... flags) {
        return normalised(new Installation(namespace, image, rights, List.of(flags), List.of()).objects());
    }

    private static List<JsonNode> helm(String... flags) {
        return normalised(Json.documents(TEMPLATE.with("--no-hooks").run(flags).success()));
    }

    /** Quarkus lists the ports in an order that differs between builds. */
    private static List<JsonNode> normalised(List<JsonNode> objects) {
        objects.stream().flatMap(object -> object.findValues("ports").stream()).forEach(ports -> {
            List<JsonNode> sorted = ports.valueStream()
                    .sorted(Comparator.comparing(port -> port.path("name").asText()))
                    .toList();
            ((ArrayNode) ports).removeAll().addAll(sorted);
        });
        return objects;
    }
}
