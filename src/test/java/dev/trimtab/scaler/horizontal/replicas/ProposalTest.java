package dev.trimtab.scaler.horizontal.replicas;

import static dev.trimtab.scaler.horizontal.replicas.Rig.CPU_50;
import static dev.trimtab.scaler.horizontal.replicas.Rig.QUEUE;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.PodStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProposalTest {
    private static Rig rig(int replicas, String metrics) {
        return new Rig(replicas, "maxReplicas: 100, metrics: [" + metrics + "]");
    }

    @ParameterizedTest
    @CsvSource({"110,10", "112,12", "90,10", "88,9", "0,0"})
    void theToleranceIncludesItsEnds(long millicores, int proposed) {
        assertThat(rig(10, CPU_50).load(millicores).proposed()).isEqualTo(proposed);
    }

    @Test
    void eachDirectionHasItsOwnTolerance() {
        String spec = "maxReplicas: 100, metrics: [" + CPU_50
                + "], behavior: {scaleUp: {tolerance: 0.01}, scaleDown: {tolerance: 500m}}";
        assertThat(new Rig(10, spec).load(104).proposed()).isEqualTo(11);
        assertThat(new Rig(10, spec).load(52).proposed()).isEqualTo(10);
    }

    @Test
    void ratiosRoundAsUpstreamsDoublesDo() {
        assertThat(rig(25, Rig.cpu(100)).load(56).proposed()).isEqualTo(8);
    }

    @Test
    void missingPodsCountAsIdleOnTheWayUpAndAsFullOnTheWayDown() {
        assertThat(rig(4, CPU_50).pods(500, -1, -1, -1).proposed()).isEqualTo(5);
        assertThat(rig(4, CPU_50).pods(300, -1, -1, -1).proposed()).isEqualTo(4);
        assertThat(rig(4, CPU_50).pods(0, 0, 0, -1).proposed()).isEqualTo(2);
        assertThat(rig(4, Rig.cpu(200)).pods(0, 0, -1, -1).proposed()).isEqualTo(2);
    }

    @Test
    void theCpuOfAPodThatIsStartingIsNotDemand() {
        Rig clock = rig(1, CPU_50);
        Map<PodStatus, Integer> proposals = Map.of(
                PodStatus.NEW,
                2,
                clock.running(ofMinutes(1), "False", ofMinutes(1)),
                2,
                clock.running(ofMinutes(1), "True", ofSeconds(29)),
                2,
                clock.running(ofMinutes(1), "True", ofSeconds(30)),
                10,
                clock.running(ofHours(1), "False", ofHours(1).minusSeconds(29)),
                2,
                clock.running(ofHours(1), "False", ofMinutes(1)),
                10);
        proposals.forEach((status, proposed) -> {
            Rig rig = rig(2, CPU_50).pods(200);
            rig.pod("web", 800, status);
            assertThat(rig.proposed()).as("%s", status).isEqualTo(proposed);
        });
    }

    @Test
    void aFailedPodIsIgnoredAlsoWithoutARequest() {
        PodStatus failed = new PodStatus(PodStatus.Phase.FAILED, null, null, null, null, null, "", List.of());
        Rig rig = rig(2, CPU_50).load(200);
        rig.pod("web", 9000, failed);
        assertThat(rig.proposed()).isEqualTo(4);
        rig.podSpec = "{containers: [{name: main}]}";
        rig.pod("web", 0, failed);
        assertThat(rig.proposed()).isEqualTo(4);
        rig.pod("web", 0, rig.running(Duration.ofHours(1), "True", Duration.ofHours(1)));
        rig.pass();
        assertThat(rig.last.outcome().message()).contains("missing request for cpu in container main of Pod web-4");
    }

    @Test
    void sidecarsCountAndAPodLevelRequestReplacesTheContainers() {
        Rig rig = rig(1, CPU_50);
        rig.podSpec = "{containers: [{name: main, resources: {requests: {cpu: 100m}}}], initContainers: [{name: once},"
                + " {name: mesh, restartPolicy: Always, resources: {requests: {cpu: 300m}}}]}";
        assertThat(rig.pods(600).proposed()).isEqualTo(3);
        rig.podSpec = "{resources: {requests: {cpu: 300m}}, containers: [{name: main}]}";
        assertThat(rig.pods(600).proposed()).isEqualTo(4);
    }

    @Test
    void aContainerMetricReadsThatContainerAlone() {
        String metric =
                "{type: ContainerResource, containerResource: {name: cpu, container: %s, target: {type: Utilization, averageUtilization: 50}}}";
        Rig rig = rig(1, metric.formatted("main"));
        rig.podSpec = "{containers: [{name: main, resources: {requests: {cpu: 100m}}}, {name: other}]}";
        assertThat(rig.pods(150).proposed()).isEqualTo(3);
        Rig absent = rig(1, metric.formatted("gone")).pods(150);
        absent.pass();
        assertThat(absent.reasons()).contains("FailedGetContainerResourceMetric");
    }

    @Test
    void anAverageValueNeedsNoRequest() {
        Rig rig =
                rig(2, "{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 20Mi}}}");
        rig.podSpec = "{containers: [{name: main}]}";
        assertThat(rig.load(0).proposed()).isEqualTo(8);
    }

    @Test
    void aPodWithNoCustomMetricStandsInAtTheTarget() {
        Rig rig = rig(4, "{type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: 10}}}")
                .load(0);
        rig.reading = new AdapterReading.PerPod(Map.of("web-0", 0L, "web-1", 0L, "stranger", 900_000L), rig.now);
        assertThat(rig.proposed()).isEqualTo(2);
    }

    @Test
    void aValueScalesTheReadyPodsAndAnAverageValueDivides() {
        Rig value = rig(
                        3,
                        "{type: Object, object: {describedObject: {kind: Service, name: s}, metric: {name: rps}, target: {type: Value, value: 100}}}")
                .pods(0, 0);
        value.pod("web", 0, PodStatus.NEW);
        assertThat(value.total(250).proposed()).isEqualTo(5);
        assertThat(rig(3, QUEUE).total(701).proposed()).isEqualTo(8);
        assertThat(rig(10, QUEUE).total(1090).proposed()).isEqualTo(10);
    }

    @Test
    void hugeValuesSaturate() {
        Rig rig = rig(3, CPU_50).load(Long.MAX_VALUE);
        assertThat(rig.proposed()).isGreaterThan(1_000_000);
        assertThat(rig.replicas).isEqualTo(6);
    }

    @Test
    void theLargestProposalWinsAndTheEarliestWinsATie() {
        Rig rig = rig(2, CPU_50 + "," + QUEUE).load(200).total(400);
        rig.pass();
        assertThat(rig.last.outcome().message())
                .isEqualTo("New size: 4; reason: cpu resource utilization (percentage of request) above target");
        rig.load(100).total(700).pass();
        assertThat(rig.last.outcome().message())
                .isEqualTo("New size: 7; reason: external metric queue(nil) above target");
    }
}
