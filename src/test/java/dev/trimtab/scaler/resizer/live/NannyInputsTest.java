package dev.trimtab.scaler.resizer.live;

import static dev.trimtab.scaler.resizer.sizing.AddOn.amounts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.resizer.sizing.Formula;
import dev.trimtab.scaler.resizer.spec.DeclaredPolicy;
import dev.trimtab.testing.MockApiServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NannyInputsTest {
    private final Formula flags = new Formula(amounts("cpu: 40m"), amounts("cpu: 1m, memory: 2Mi"));
    private final NannyConfiguration configuration = new NannyConfiguration(flags);

    @Test
    void theDocumentOverridesFlagsExceptWithAnEmptyValueOrAPerNodeZero() {
        assertThat(
                        configuration.from(
                                "test",
                                "{apiVersion: nannyconfig/v1alpha1, baseCPU: '', cpuPerNode: '0', baseMemory: 100Mi, memoryPerNode: 5Mi}"))
                .isEqualTo(new Formula(amounts("cpu: 40m, memory: 100Mi"), amounts("cpu: 1m, memory: 5Mi")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{baseCPU: [",
                "{apiVersion: v2, baseCPU: 1}",
                "{apiVersion: nannyconfig/v1alpha1, baseCPU: 1, baseMemory: lots}"
            })
    void aBrokenDocumentLeavesTheFlagsInForce(String document) {
        assertThat(configuration.from("test", document)).isEqualTo(flags);
    }

    @Test
    void aConfigMapThatCannotBeReadIsNotTakenForAMissingOne() {
        try (MockApiServer server = new MockApiServer()) {
            ApiServer api = server.api();
            assertThat(configuration.fromConfigMap(api, new Key("default", "sizes")))
                    .isEqualTo(flags);
            server.answer(_ -> MockApiServer.status(500, "etcd is down"));
            assertThatThrownBy(() -> configuration.fromConfigMap(api, new Key("default", "sizes")))
                    .hasMessageContaining("etcd is down");
        }
    }

    @Test
    void theNewestSeriesWithACountOfCoreNodesWins() {
        List<String> lines = List.of(
                "etcd_object_counts{resource=\"nodes\"} 3",
                "apiserver_storage_objects{resource=\"nodes.example.com\"} 4",
                "apiserver_storage_objects{resource=\"nodes\"} 1.2e+03",
                "apiserver_resource_objects{group=\"example.com\",resource=\"nodes\"} 5",
                "apiserver_resource_objects{group=\"\",resource=\"nodes\"} -1");
        assertThat(ClusterSize.fromMetrics(lines, "nodes")).contains(1200L);
        assertThat(ClusterSize.fromMetrics(lines.subList(lines.size() - 1, lines.size()), "nodes"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "base: {};spec.base: must name",
                "base: {cpu: much};spec.base.cpu",
                "base: {cpu: -1};spec.base.cpu: must not be negative",
                "base: {storage: 1Gi};spec.base.storage",
                "base: {cpu: 0.5}, perNode: {memory: 1Mi};spec.perNode.memory: needs",
                "base: {cpu: 1}, acceptanceOffset: 5;spec.acceptanceOffset",
                "base: {cpu: 1}, scaleDownDelay: soon;spec.scaleDownDelay"
            })
    void anInvalidPolicyIsRefusedWithItsFieldNamed(String fields, String message) {
        JsonNode policy = Json.documents(
                        "{spec: {targetRef: {kind: Deployment, name: a}, container: a, " + fields + "}}")
                .getFirst();
        assertThatThrownBy(() -> DeclaredPolicy.read(policy))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message);
    }

    @Tag("limits")
    @Test
    void aDocumentMayHave64KiB() {
        String document = Strings.padEnd("{apiVersion: nannyconfig/v1alpha1, baseCPU: 1}", 64 << 10, ' ');

        assertThat(configuration.from("test", document)).isNotEqualTo(flags);
        assertThat(configuration.from("test", document + " ")).isEqualTo(flags);
    }
}
