package dev.trimtab.tools.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.decode.Json;
import org.junit.jupiter.api.Test;

class LeftoversTest {
    private static final String NODE = """
            metadata: {name: n, annotations: {trimtab.dev/drain: "phase=%s,cordoned=true,since=1970-01-01T00:01:40Z,group=g"}}
            spec: {unschedulable: true, taints: [{key: ToBeDeletedByClusterAutoscaler, value: "%s", effect: NoSchedule}]}
            """;

    @Test
    void besideALiveClusterAutoscalerOnlyTheDrainThatWeRecordedIsUndone() {
        assertThat(patch(NODE.formatted("draining", 100)).path("spec"))
                .hasToString("{\"unschedulable\":false,\"taints\":[]}");
        assertThat(patch(NODE.formatted("draining", 101)).path("spec")).isEmpty();
    }

    @Test
    void aNodeWhoseMachineIsBeingDeletedIsClearedOnlyByForce() {
        JsonNode node = Json.documents(NODE.formatted("deleted", 100)).getFirst();

        assertThat(Leftovers.ofNode(node, () -> false, false)).containsInstanceOf(CleanupStep.Leave.class);
        assertThat(Leftovers.ofNode(node, () -> false, true)).containsInstanceOf(CleanupStep.Edit.class);
    }

    @Test
    void anApiServiceThatKeptOurLabelButLeadsElsewhereIsNotOurs() {
        assertThat(Leftovers.ofApiService(Json.documents("""
                metadata: {labels: {app.kubernetes.io/managed-by: trimtab}}
                spec: {service: {namespace: keda, name: adapter}}
                """).getFirst())).containsInstanceOf(CleanupStep.Leave.class);
    }

    private static JsonNode patch(String node) {
        return ((CleanupStep.Edit) Leftovers.ofNode(Json.documents(node).getFirst(), () -> true, false)
                        .orElseThrow())
                .patch()
                .body();
    }
}
