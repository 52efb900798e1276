package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Shipped;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsCommandTest {
    @Test
    void theManifestsHoldNoCrdThatTheirDeletionWouldTakeUsersObjectsWith() {
        assertThat(kinds("manifests"))
                .contains("Deployment")
                .doesNotContain("CustomResourceDefinition")
                .isEqualTo(kinds("manifests", "--no-crds"));
        assertThat(kinds("manifests", "--crds"))
                .containsOnly("CustomResourceDefinition")
                .hasSameSizeAs(Json.documents(Shipped.crds()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -- --scan-intervall=5s;                             did you mean --scan-interval?
            -- --scan-interval=soon;                            --scan-interval
            -- --cloud-provider=clusterap;                      did you mean clusterapi?
            -- --password=hunter2;                              TRIMTAB_PASSWORD
            -- -prometheus-bearer-token hunter2;                --env-from-secret
            -- --prometheus-header=X-Api-Key=hunter2;           TRIMTAB_PROMETHEUS_HEADER
            -- --prometheus-url=http://me:hunter2@host;         would put a secret
            -- --namespace=ops;                                 --namespace must be given before
            -- --http-port=9000;                                the probes
            -- --leader-elect=false;                            both replicas would act
            --scalers=vertical -- --scalers=nodes;              --scalers must be given before
            --scalers=vertical --observe-scalers=nodes;         nodes is not among --scalers
            """)
    void aMistakeIsRefusedBeforeItReachesTheCluster(String arguments, String named) {
        assertThat(Invocation.of((Object[]) ("manifests " + arguments).split(" ", -1))
                        .refusal())
                .contains(named)
                .doesNotContain("hunter2");
    }

    @Test
    void secretsComeFromASecret() {
        assertThat(Invocation.of(
                                "manifests",
                                "--env-from-secret=keys",
                                "--",
                                "--prometheus-url=http://host",
                                "--prometheus-header=X-Scope-OrgID=team")
                        .success())
                .containsIgnoringWhitespaces("envFrom: - secretRef: name: \"keys\"")
                .contains("X-Scope-OrgID=team");
    }

    @Test
    void anObservedScalerGetsNoRightToWriteWhileTheOthersKeepTheirs() {
        List<String> writable = Json.documents(
                        Invocation.of("manifests", "--scalers=horizontal,nodes", "--observe-scalers=nodes")
                                .success())
                .stream()
                .flatMap(object -> object.path("rules").valueStream())
                .filter(rule ->
                        Fields.texts(rule.path("verbs")).stream().anyMatch(verb -> verb.matches("create|patch")))
                .flatMap(rule -> Fields.texts(rule.path("resources")).stream())
                .toList();

        assertThat(writable).contains("*/scale", "leases").doesNotContain("nodes", "pods/eviction", "machines");
    }

    private static List<String> kinds(Object... arguments) {
        return Json.documents(Invocation.of(arguments).success()).stream()
                .map(object -> object.path("kind").asText())
                .toList();
    }
}
