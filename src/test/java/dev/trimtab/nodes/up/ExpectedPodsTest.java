package dev.trimtab.nodes.up;

import static dev.trimtab.nodes.fit.MiniCluster.newPod;
import static dev.trimtab.nodes.fit.MiniCluster.requests;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.coordination.ExpectedPods;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Ref;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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

    private void expect(ExpectedPods.Cause cause, int count) {
        Ref source = new Ref("v1", "Source", new Key("default", "source"), "");
        scene.expected = List.of(new ExpectedPods(
                source, cause, newPod("shape", requests("cpu: 2")), count, Scene.START.plusSeconds(60)));
    }
}
