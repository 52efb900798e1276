package dev.trimtab.tools.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.horizontal.spec.Floors;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScaledObjectsTest {
    private static final String CRON =
            "{type: cron, metadata: {timezone: Europe/Zurich, start: '0 8 * * *', end: '0 18 * * *', desiredReplicas: '5'}}";

    private static ScaledObjects.Conversion convert(String spec) {
        return ScaledObjects.convert(Json.documents(
                        "{metadata: {namespace: mail, name: w}, spec: {scaleTargetRef: {name: worker}, " + spec + "}}")
                .getFirst());
    }

    private static Autoscaler equivalent(String spec) {
        return DeclaredAutoscaler.read(Kind.HORIZONTAL_SCALER, convert(spec).scaler())
                .autoscaler();
    }

    @Test
    void aQueryKeepsKedasDefaultsAndItsAddressIsNotRepeated() {
        String spec =
                "fallback: {failureThreshold: 3, replicas: 6}, triggers: [{type: prometheus, metadata: {serverAddress: 'http://u:hunter2@p', query: sum(q), threshold: '2.5'}}]";
        Autoscaler scaler = equivalent(spec);
        assertThat(scaler.metrics())
                .containsExactly(new Metric.OfQuery("sum(q)", new Target(Target.Type.AVERAGE_VALUE, 2500)));
        assertThat(List.of(scaler.minReplicas(), scaler.maxReplicas())).containsExactly(0, 100);
        assertThat(scaler.floors().fallback()).isEqualTo(new Floors.Fallback(6, Duration.ofSeconds(90)));
        assertThat(convert(spec).toString())
                .contains("--prometheus-query-namespaces=mail", "or vector(0)")
                .doesNotContain("hunter2");
    }

    @Test
    void cronAloneGetsNoDefaultMetricAndCpuKeepsAPod() {
        Autoscaler alone = equivalent("triggers: [" + CRON + "]");
        assertThat(alone.metrics()).isEmpty();
        assertThat(alone.at(Instant.parse("2026-01-05T07:00:00Z")).minReplicas())
                .isEqualTo(5);
        Autoscaler both = equivalent(
                "triggers: [" + CRON
                        + ", {type: cpu, metricType: Utilization, metadata: {value: '60'}}, {type: memory, metricType: AverageValue, metadata: {value: 1Gi, containerName: app}}]");
        assertThat(both.minReplicas()).isOne();
        assertThat(both.metrics())
                .containsExactly(
                        new Metric.OfResource("cpu", "", Target.utilization(60)),
                        new Metric.OfResource("memory", "app", new Target(Target.Type.AVERAGE_VALUE, 1000L << 30)));
    }

    @Test
    void oneOtherTriggerKeepsTheWholeObjectWithKeda() {
        ScaledObjects.Conversion conversion = convert("triggers: [" + CRON + ", {type: kafka}]");
        assertThat(conversion.scaler()).isNull();
        assertThat(conversion.finding().detail()).contains("stays with KEDA", "kafka");
    }

    @Test
    void aBadTriggerIsRefusedWithItsField() {
        assertThat(convert("triggers: [" + CRON.replace("Zurich", "Nowhere") + "]")
                        .finding()
                        .detail())
                .contains("spec.schedules[0].timeZone");
    }
}
