package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.capacity;
import static dev.trimtab.testing.Builders.labels;
import static dev.trimtab.testing.Builders.requests;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig.ClusterLimits;
import dev.trimtab.testing.Builders;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterLimitsTest {
    private final Scene scene = new Scene();

    @BeforeEach
    void anUnmanagedNodeAndMorePodsThanAnyLimitAllows() {
        scene.node("unmanaged", "spec: {unschedulable: true}");
        scene.group("g", 8);
        scene.pending("web", 10, requests("cpu: 3"));
    }

    @Test
    void aGroupStopsAtItsMaximum() {
        assertTrimmed("g+8", "max node group size reached");
    }

    @Test
    void theNodeTotalCountsUnmanagedAndUpcomingNodes() {
        scene.limits = new ClusterLimits(5, 1000, 1000, Map.of());
        scene.group(scene.group("g").withTarget(1), 1);
        assertTrimmed("g+3", "max total nodes in cluster reached");
        assertThat(scene.plan().maxNodesTotalReached()).isTrue();
    }

    @Test
    void coresAreNeverExceededByPartOfANode() {
        scene.limits = new ClusterLimits(0, 15, 1000, Map.of());
        assertTrimmed("g+2", "max cluster cpu limit reached");
        assertThat(scene.plan().maxNodesTotalReached()).isFalse();
    }

    @Test
    void memoryIsInGibibytes() {
        scene.limits = new ClusterLimits(0, 1000, 64, Map.of());
        assertTrimmed("g+3", "max cluster memory limit reached");
    }

    @Test
    void gpusAreLimitedByType() {
        scene.limits = new ClusterLimits(0, 1000, 1000, Map.of("t4", 4L, "a100", 0L));
        scene.group("g", 8, capacity("nvidia.com/gpu: 2"), labels("accelerator: t4"));
        scene.group(scene.group("g").withGpuLabel("accelerator"), 0);
        assertTrimmed("g+2", "max cluster t4 limit reached");
    }

    @Test
    void oneDecisionAddsAtMostSoManyNodes() {
        scene.maxNodesPerScaleUp = 4;
        assertTrimmed("g+4", "max nodes per scale-up reached");
    }

    @Test
    void anAllOrNothingGroupGrowsToItsMaximumOrNotAtAll() {
        scene.group("g", 12);
        scene.group(scene.group("g").withOptions(new GroupOptions(null, null, null, null, null, null, null, true)), 0);
        assertThat(scene.orders()).containsExactly("g+12");
        scene.maxNodesPerScaleUp = 11;
        scene.restart();
        assertThat(scene.orders()).isEmpty();
    }

    @Test
    void aGroupBelowItsMinimumIsToppedUpOnlyOnRequest() {
        Scene idle = new Scene();
        idle.group(NodeGroup.of("g", 3, 5, 1).withTemplate(Builders.newNode("template")), 0);
        assertThat(idle.orders()).isEmpty();
        idle.enforceMinSize = true;
        idle.restart();
        idle.pending("web", 1, requests("cpu: 3"));
        assertThat(idle.orders()).containsExactly("g+2");
        idle.health("g", "in backoff", null);
        assertThat(idle.orders()).isEmpty();
    }

    private void assertTrimmed(String order, String cause) {
        assertThat(scene.orders()).containsExactly(order);
        assertThat(scene.about("web-9").facts()).containsEntry("g", cause);
    }
}
