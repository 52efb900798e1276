package dev.trimtab.scaler.horizontal.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.api.horizontal.HorizontalScalerStatus;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class DeclaredAutoscalerTest {
    public static DeclaredAutoscaler read(Kind kind, String spec) {
        return DeclaredAutoscaler.read(
                kind,
                Json.documents(
                                "{metadata: {namespace: default, name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "
                                        + spec + "}}")
                        .getFirst());
    }

    @Test
    void aScalerGetsTheDefaultsOfAnHpa() {
        Autoscaler autoscaler = read(Kind.HORIZONTAL_SCALER, "maxReplicas: 3, behavior: {scaleUp: {selectPolicy: Max}}")
                .autoscaler();
        assertThat(autoscaler.minReplicas()).isEqualTo(1);
        assertThat(autoscaler.metrics()).containsExactly(new Metric.OfResource("cpu", "", Target.utilization(80)));
        assertThat(autoscaler.behavior()).isEqualTo(Behavior.DEFAULTS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "minReplicas: 4;spec.maxReplicas: must be at least 4",
                "minReplicas: 0;spec.minReplicas: 0 needs an Object, External or Prometheus metric",
                "minReplicas: 9999999999;spec.minReplicas",
                "metrics: [{type: Pods}];spec.metrics[0].pods: is required",
                "metrics: [{type: Pods, pods: {}, external: {}}];spec.metrics[0]: must set only",
                "metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}];target: must set averageUtilization or averageValue",
                "metrics: [{type: External, external: {metric: {name: q}, target: {value: 1, averageValue: 1}}}];not both",
                "metrics: [{type: External, external: {metric: {name: q}, target: {value: 0}}}];external.target.value: must be positive",
                "metrics: [{type: External, external: {metric: {name: q}, target: {value: NaN}}}];external.target.value",
                "metrics: [{type: External, external: {metric: {name: ../q}, target: {value: 1}}}];external.metric.name",
                "metrics: [{type: External, external: {metric: {name: q, selector: {matchLabels: {a: 'b,c'}}}, target: {value: 1}}}];metric.selector",
                "behavior: {scaleUp: {policies: []}};scaleUp.policies",
                "behavior: {scaleUp: {tolerance: -1}};scaleUp.tolerance",
                "behavior: {scaleDown: {stabilizationWindowSeconds: 3601}};must be at most 3600",
                "behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 0}]}};policies[0].periodSeconds"
            })
    void anInvalidScalerIsRefusedWithItsFieldNamed(String spec, String message) {
        assertThatThrownBy(() -> read(Kind.HORIZONTAL_SCALER, "maxReplicas: 3, " + spec))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message);
    }

    @Test
    void anHpaWithAMetricThatWeCannotReadStaysInTheView() {
        assertThat(read(Kind.HPA, "maxReplicas: 3, metrics: [{type: Future}]")
                        .autoscaler()
                        .metrics())
                .singleElement()
                .isInstanceOf(Metric.Invalid.class);
    }

    @Test
    void aStatusThatIsWrittenAndReadBackIsEqual() {
        DeclaredAutoscaler declared = read(
                Kind.HORIZONTAL_SCALER,
                "maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, target: {averageUtilization: 5}}},"
                        + " {type: Pods, pods: {metric: {name: p}, target: {averageValue: 0.5}}}, {type: External, external: {metric: {name: q}, target: {value: 1}}}]");
        Instant time = Instant.parse("2025-01-01T00:00:00Z");
        Status status = new Status(
                3,
                1,
                2,
                time,
                List.of(new Measurement(7, 14L, null), Measurement.FAILED, new Measurement(null, null, 1500L)),
                Map.of(Status.Type.ABLE_TO_SCALE, new Condition("True", "Why", "Because", time)),
                new Floors.Windows(null, new Schedule.Window("office", 5, time, time.plusSeconds(60))));
        assertThat(HpaStatuses.read(
                        Json.bind(Json.tree(HpaStatuses.write(declared, status)), HorizontalScalerStatus.class)))
                .isEqualTo(status);
    }
}
