package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.newPod;
import static dev.trimtab.testing.Builders.requests;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PodFiltersTest {
    private static final String LARGE = requests("cpu: 3");
    private static final String DAEMON =
            "metadata: {ownerReferences: [{controller: true, kind: DaemonSet, name: agent}]}";

    private final Scene scene = new Scene();

    @BeforeEach
    void oneGroup() {
        scene.group("g", 5);
    }

    @Test
    void anUnschedulablePodGetsANodeAndUpstreamsEvent() {
        scene.pending("web", 1, LARGE);
        Decision decision = scene.about("web-0");
        assertThat(decision.reason().code()).isEqualTo("TriggeredScaleUp");
        assertThat(decision.message()).isEqualTo("pod triggered scale-up: [{g 0->1 (max: 5)}]");
        assertThat(decision.notice()).isEqualTo(Decision.Notice.NORMAL);
    }

    @Test
    void unjudgedGatedDeletedAndFinishedPodsBuyNothing() {
        scene.put(newPod("unjudged", LARGE));
        scene.put(newPod("gated", LARGE, Scene.UNSCHEDULABLE.replace("Unschedulable", "SchedulingGated")));
        scene.pending("deleted", 1, LARGE, "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}");
        scene.pending("failed", 1, LARGE, "status: {phase: Failed}");
        assertThat(scene.orders()).isEmpty();
    }

    @Test
    void aBypassedSchedulersPodsCountBeforeTheyAreJudgedButNotWhileGated() {
        scene.bypassed = Set.of("default-scheduler");
        scene.put(newPod("unjudged", LARGE));
        scene.put(newPod("gated", LARGE, Scene.UNSCHEDULABLE.replace("Unschedulable", "SchedulingGated")));
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void allowedSchedulersHideTheOthersPods() {
        scene.allowed = Set.of("batch");
        scene.pending("web", 1, LARGE);
        scene.pending("job", 1, LARGE, "spec: {schedulerName: batch}");
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void expendablePodsBuyNothingAndTakeNoRoom() {
        scene.node("n");
        scene.resident("filler", "n", LARGE, "spec: {priority: -11}");
        scene.pending("cheap", 1, LARGE, "spec: {priority: -11}");
        scene.pending("edge", 1, LARGE, "spec: {priority: -10}");
        assertThat(scene.about("cheap-0").reason()).isEqualTo(ScaleUpReason.EXPENDABLE);
        assertThat(scene.about("edge-0").reason()).isEqualTo(ScaleUpReason.FITS_EXISTING_NODE);
    }

    @Test
    void aPreemptingPodIsChargedToItsNodeIfThatExists() {
        scene.node("n");
        scene.pending("urgent", 1, LARGE, "status: {nominatedNodeName: n}");
        scene.pending("stale", 1, LARGE, "status: {nominatedNodeName: gone}");
        assertThat(scene.about("urgent-0").reason()).isEqualTo(ScaleUpReason.PREEMPTING);
        assertThat(scene.about("stale-0").reason()).isEqualTo(ScaleUpReason.TRIGGERED_SCALE_UP);
    }

    @Test
    void existingRoomGoesToTheHigherPriorityAndStaysTaken() {
        scene.node("n");
        scene.pending("a-low", 1, LARGE);
        scene.pending("b-high", 1, LARGE, "spec: {priority: 5}");
        assertThat(scene.about("a-low-0").reason()).isEqualTo(ScaleUpReason.TRIGGERED_SCALE_UP);
        assertThat(scene.plan().snapshot().node("n").orElseThrow().pods())
                .extracting(Pod::uid)
                .containsExactly("b-high-0");
    }

    @Test
    void podsOfADrainingNodeNeedRoomAtTheSizeThatTheyComeBackWith() {
        scene.node("leaving");
        scene.node("staying");
        scene.draining = Set.of("leaving");
        scene.resident("base", "staying", requests("cpu: 2"));
        scene.resident("web", "leaving", requests("cpu: 1"));
        scene.resident("agent", "leaving", LARGE, DAEMON);
        assertThat(scene.orders()).isEmpty();
        scene.sizes = _ -> newPod("larger", LARGE).spec();
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void aDaemonSetsPodBuysNothing() {
        scene.pending("agent", 1, LARGE, DAEMON);
        assertThat(scene.about("agent-0").reason()).isEqualTo(ScaleUpReason.DAEMON_SET_POD);
    }

    @Test
    void aPodsOwnDelayCanOnlyLengthenTheFlags() {
        scene.newPodDelay = Duration.ofSeconds(30);
        for (String delay : List.of("1s", "2m", "soon")) {
            scene.pending(
                    "p" + delay,
                    1,
                    LARGE,
                    "metadata: {creationTimestamp: '" + Scene.START
                            + "', annotations: {cluster-autoscaler.kubernetes.io/pod-scale-up-delay: " + delay + "}}");
        }
        scene.now = Scene.START.plusSeconds(30);
        assertThat(scene.orders()).isEmpty();
        scene.now = requireNonNull(scene.about("p1s-0").nextChange());
        assertThat(scene.orders()).containsExactly("g+2");
        assertThat(scene.about("p2m-0").reason()).isEqualTo(ScaleUpReason.POD_TOO_YOUNG);
    }

    @Test
    void withoutADelayEvenAPodFromAFastClockCountsAtOnce() {
        scene.pending("web", 1, LARGE, "metadata: {creationTimestamp: '" + Scene.START.plusSeconds(5) + "'}");
        assertThat(scene.orders()).containsExactly("g+1");
    }

    @Test
    void aPodOfASchedulingGroupBuysNoNodeAndIsToldWhy() {
        Scene gang = new Scene();
        gang.group("g", 5);
        gang.pending("worker", 1, "spec: {schedulingGroup: {podGroupName: job}}");

        assertThat(gang.orders()).isEmpty();
        assertThat(gang.about("worker-0").message()).contains("a scheduling group");
    }
}
