package dev.trimtab.platform.incumbent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncumbentEvidenceTest {
    private static final Instant NOW = Instant.parse("2026-03-10T09:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            image: r.example/autoscaling/cluster-autoscaler:v1.36.1, args: [--leader-elect=false];      nodes
            image: mirror/tools, command: [sh, -c, 'exec ./cluster-autoscaler --v=4'];                  nodes
            image: r.example/autoscaling/vpa-updater:1.7.1;                                             vertical
            image: r.example/autoscaling/vpa-recommender, args: [--recommender-name, default];          vertical
            image: r.example/autoscaling/vpa-recommender, args: [--recommender-name=frugal];
            image: cyberagentoss/intelligent-hpa-controller, command: [/manager];                       predictive
            image: mirror/cluster-autoscaler-provider-example;
            image: mirror/cluster-proportional-autoscaler;
            image: mirror/cluster-autoscaler, command: [/trimtab, run, --scalers=nodes];
            image: shop/app, command: [/updater];
            image: shop/app, args: [--note=cluster-autoscaler];
            """)
    void aScalerStandsDownForTheProgramThatItReplacesAndNoOther(String container, String scaler) {
        assertThat(sighted("", container, "Running"))
                .containsExactlyElementsOf(Stream.ofNullable(scaler).toList());
    }

    @Test
    void aPodCountsFromItsCreationToTheEndOfItsGraceUnlessItOptsOut() {
        String container = "image: cluster-autoscaler";

        assertThat(sighted("", container, "Pending")).containsExactly("nodes");
        assertThat(sighted("deletionTimestamp: '2026-03-10T09:00:10Z'", container, "Running"))
                .containsExactly("nodes");
        assertThat(sighted("deletionTimestamp: '2026-03-10T08:59:00Z'", container, "Running"))
                .isEmpty();
        assertThat(sighted("", container, "Failed")).isEmpty();
        assertThat(sighted("annotations: {trimtab.dev/incumbent: 'false'}", container, "Running"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-10 09:59:30.123456789 +0100 CET m=+12.5,earlier,true",
        "2026-03-10 08:50:00 +0000 UTC,earlier,false",
        "2026-03-10 08:59:30 +0000 UTC,2026-03-10 08:59:30 +0000 UTC,false",
        "never,earlier,false"
    })
    void theStatusConfigMapCountsWhileAnotherProgramKeepsItFresh(
            String updated, String updatedByTrimtab, boolean live) {
        ObjectNode status = Kind.CONFIG_MAP.blank(new Key("kube-system", "cluster-autoscaler-status"));
        status.withObject("/metadata/annotations")
                .put(Heartbeat.LAST_UPDATED, updated)
                .put(Heartbeat.UPDATED_BY_TRIMTAB, updatedByTrimtab);

        assertThat(new Heartbeat.Source(UpstreamProgram.CLUSTER_AUTOSCALER, Kind.CONFIG_MAP, "any")
                        .read(status)
                        .sighting(NOW)
                        .isPresent())
                .isEqualTo(live);
    }

    private static List<String> sighted(String metadata, String container, String phase) {
        Pod pod = Pods.read(
                Json.documents("{metadata: {name: p, %s}, spec: {containers: [{name: main, %s}]}, status: {phase: %s}}"
                                .formatted(metadata, container, phase))
                        .getFirst());
        return IncumbentEvidence.in(pod, NOW)
                .flatMap(sighting -> sighting.replacedBy("default").stream())
                .map(Scaler::label)
                .toList();
    }
}
