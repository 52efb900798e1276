package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.newPod;
import static dev.trimtab.testing.Builders.requests;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedPodsTest {
    private final Scene scene = new Scene();

    @BeforeEach
    void oneNodeAndOneGroup() {
        scene.node("n");
        scene.group("g", 5);
    }

    @Test
    void aForecastKeepsRoomButBuysNothing() {
        expect(ExpectedPods.Cause.FORECAST, 3);
        assertThat(scene.orders()).isEmpty();
        assertThat(scene.plan().snapshot().node("n").orElseThrow().pods())
                .hasSize(2)
                .noneMatch(Pod::bound);
        assertThat(scene.about("source").message()).contains("2 of 3", "--provision-ahead");
    }

    @Test
    void aForecastBuysNodesOnceWithProvisionAhead() {
        scene.provisionAhead = true;
        expect(ExpectedPods.Cause.FORECAST, 5);
        assertThat(scene.orders()).containsExactly("g+2");
        scene.accept(scene.plan());
        assertThat(scene.orders()).isEmpty();
        assertThat(scene.about("source").reason()).isEqualTo(ScaleUpReason.ROOM_KEPT);
    }

    @Test
    void aResizeAlwaysBuysNodes() {
        expect(ExpectedPods.Cause.RESIZE, 3);
        assertThat(scene.plan().orders())
                .singleElement()
                .extracting(ScaleUpOrder::why)
                .isEqualTo("1 pod is expected");
    }

    @Test
    void realPodsGetTheRoomAndTheLastNodeFirst() {
        scene.group("g", 1);
        scene.pending("web", 2, requests("cpu: 3"));
        expect(ExpectedPods.Cause.RESIZE, 1);
        assertThat(scene.about("web-0").reason()).isEqualTo(ScaleUpReason.FITS_EXISTING_NODE);
        assertThat(scene.about("web-1").reason()).isEqualTo(ScaleUpReason.TRIGGERED_SCALE_UP);
        assertThat(scene.about("source").message()).contains("0 of 1", "max node group size reached");
    }

    @Test
    void roomIsKeptOnABusyNodeRatherThanOnAnIdleOne() {
        scene.node("z-busy");
        scene.resident("web", "z-busy", requests("cpu: 1"));
        expect(ExpectedPods.Cause.FORECAST, 1);
        assertThat(scene.plan().snapshot().node("n").orElseThrow().pods()).isEmpty();
    }

    @Test
    void anExpiredExpectationReservesNothing() {
        expect(ExpectedPods.Cause.RESIZE, 3);
        scene.now = Scene.START.plusSeconds(60);
        assertThat(scene.plan().snapshot().nodes())
                .singleElement()
                .matches(node -> node.pods().isEmpty());
    }

    @Test
    void aForecastReservesNoMoreThanItsQuotaLeaves() {
        Views.put(
                scene.view,
                Json.documents(
                                "{kind: ResourceQuota, metadata: {namespace: default, name: small}, spec: {hard: {requests.cpu: 9}}, status: {used: {requests.cpu: 2}}}")
                        .getFirst());
        expect(ExpectedPods.Cause.FORECAST, 1000);

        ExpectedPodLimits.Limited limited = ExpectedPodLimits.apply(scene.expected, scene.view, Scene.START);

        assertThat(limited.pods()).extracting(ExpectedPods::count).containsExactly(3);
        assertThat(limited.decisions())
                .extracting(Decision::message)
                .contains(
                        "Only 3 of 1000 expected pods count, because ResourceQuota default/small limits requests.cpu to 9");
    }

    @Tag("limits")
    @ParameterizedTest
    @CsvSource({"1, 2000, 2000", "1, 2001, 2000", "10, 1000, 1000", "10, 2147483647, 1000"})
    void namespacesShareTheExpectedPods(int namespaces, int asked, int granted) {
        List<ExpectedPods> all = IntStream.range(0, namespaces)
                .mapToObj(n -> new ExpectedPods(
                        new Ref("v1", "Source", new Key("n" + n, "source"), ""),
                        ExpectedPods.Cause.FORECAST,
                        newPod("shape"),
                        asked,
                        Instant.MAX))
                .toList();

        assertThat(ExpectedPodLimits.apply(all, scene.view, Scene.START).pods())
                .hasSize(namespaces)
                .extracting(ExpectedPods::count)
                .containsOnly(granted);
    }

    private void expect(ExpectedPods.Cause cause, int count) {
        Ref source = new Ref("v1", "Source", new Key("default", "source"), "");
        scene.expected = List.of(new ExpectedPods(
                source, cause, newPod("shape", requests("cpu: 2")), count, Scene.START.plusSeconds(60)));
    }
}
