package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.capacity;
import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.requests;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BalancingTest {
    private static final String ZONE = "topology.kubernetes.io/zone: ";

    private final Scene scene = new Scene();

    @BeforeEach
    void fourNodesAreNeeded() {
        scene.balance(true, Set.of("pool"), Set.of());
        scene.group("a", 10, labels(ZONE + "a, pool: a"));
        scene.pending("web", 4, requests("cpu: 3"));
    }

    @Test
    void eachNodeGoesToTheSmallestSimilarGroupWithRoom() {
        scene.group("b", 10, labels(ZONE + "b, pool: b"));
        scene.group(scene.group("b").withTarget(1), 0);
        scene.group("c", 1, labels(ZONE + "c"));
        assertThat(scene.orders()).containsExactly("a+2", "b+1", "c+1");
    }

    @Test
    void memoryMayDifferALittleButNothingElse() {
        scene.group("b", 10, capacity("memory: 16200Mi"));
        assertThat(scene.orders()).containsExactly("a+2", "b+2");
        for (String difference : List.of(
                capacity("memory: 16000Mi"),
                capacity("cpu: 4100m"),
                labels("disk: ssd"),
                "status: {allocatable: {cpu: 3700m, memory: 16Gi, pods: 110}}")) {
            scene.group("b", 10, difference);
            assertThat(scene.orders()).as(difference).hasSize(1);
        }
    }

    @Test
    void aPeerMustSuitTheSamePodsAndBeHealthy() {
        scene.group("b", 10, "spec: {taints: [{key: k, effect: NoSchedule}]}");
        scene.group("c", 10);
        scene.health("c", null, Scene.START);
        assertThat(scene.orders()).containsExactly("a+4");
    }

    @Test
    void balancingLabelsReplaceEveryOtherComparison() {
        scene.balance(true, Set.of(), Set.of("pool"));
        scene.group("b", 10, capacity("cpu: 5"), labels("pool: a"));
        scene.group("c", 10, capacity("cpu: 5"), labels("pool: c"));
        assertThat(scene.orders()).containsExactly("a+2", "b+2");
    }

    @Test
    void withoutTheFlagOneGroupTakesAll() {
        scene.balancing = Scene.DEFAULTS.balancing();
        scene.group("b", 10);
        assertThat(scene.orders()).hasSize(1);
    }
}
