package dev.trimtab.scaler.vertical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.updater.Command;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ResizingTest {
    private static final String SMALL = "{requests: {cpu: 100m, memory: 200Mi}, limits: {cpu: 200m}}";

    private final Rehearsal cluster = new Rehearsal();

    @Test
    void whileBrakesAreEngagedAResizeMayGrowAndNotShrink() {
        cluster.brake = Optional.of(new Brakes.Brake(CommonReason.PAUSED, "paused"));

        assertThat(cluster.deploy(2, SMALL)
                        .fixed("InPlaceOrRecreate", "{cpu: 50m}")
                        .run(2)
                        .commands)
                .isEmpty();
        assertThat(cluster.fixed("InPlaceOrRecreate", "{cpu: 300m}").run(2).requests("cpu"))
                .containsOnly("300m");
        assertThat(cluster.evictions()).isZero();
    }

    @Test
    void aDeferredResizeBecomesAnEvictionAfterFiveMinutes() {
        cluster.deploy(2, SMALL).fixed("InPlaceOrRecreate", "{cpu: 300m}").run(2);
        stall(new Condition("True", "Deferred", "no room", cluster.now), null);

        assertThat(cluster.run(5).evictions()).isZero();
        assertThat(cluster.run(1).evictions()).isOne();
    }

    @Test
    void aRefusedResizeBecomesAnEvictionAtOnce() {
        cluster.api = command ->
                command instanceof Command.Resize ? new Command.Result.Refused("no", false) : Command.Result.DONE;

        assertThat(cluster.deploy(2, SMALL)
                        .fixed("InPlaceOrRecreate", "{cpu: 300m}")
                        .run(1)
                        .evictions())
                .isOne();
    }

    @Test
    void modeInPlaceNeverEvictsAndRetriesAnInfeasibleSizeOnlyWithALowerOne() {
        cluster.deploy(2, SMALL).fixed("InPlace", "{cpu: 300m}").run(2);
        stall(new Condition("True", "Infeasible", "too large", cluster.now), null);

        assertThat(cluster.fixed("InPlace", "{cpu: 400m}").run(20).requests("cpu"))
                .containsOnly("300m");
        assertThat(cluster.fixed("InPlace", "{cpu: 200m}").run(2).requests("cpu"))
                .containsOnly("200m");
        assertThat(cluster.evictions()).isZero();
    }

    @Test
    void aResizeErrorDoesNotBlockAHigherTarget() {
        cluster.deploy(2, SMALL).fixed("InPlace", "{memory: 300Mi}").run(2);
        stall(null, new Condition("True", "Error", "passing", cluster.now));
        cluster.run(2);

        assertThat(cluster.fixed("InPlace", "{memory: 400Mi}").run(2).requests("memory"))
                .containsOnly("400Mi");
    }

    @Test
    void aBoostLastsItsDurationAndThenGivesWayToTheRecommendation() {
        cluster.fixed(
                        "Initial",
                        "startupBoost: {cpu: {type: Factor, factor: 3, durationSeconds: 120}}",
                        "{containerName: main, target: {cpu: 200m}}")
                .deploy(1, SMALL);

        assertThat(cluster.run(2).requests("cpu")).containsExactly("600m");
        assertThat(cluster.run(1).requests("cpu")).containsExactly("200m");
        assertThat(cluster.pods().getFirst().spec().containers().getFirst().limits())
                .hasToString("cpu 400m");
    }

    @Test
    void aBoostEndsAlthoughItsRuleHasBeenRemovedFromAVpaThatIsOff() {
        String advice = "{containerName: main, target: {cpu: 200m}}";
        cluster.fixed("'Off'", "startupBoost: {cpu: {type: Factor, factor: 3, durationSeconds: 600}}", advice)
                .deploy(4, SMALL);
        assertThat(cluster.run(1).requests("cpu")).containsOnly("300m");

        cluster.fixed("'Off'", "", advice).vpa("second", "updatePolicy: {updateMode: 'Off'}", "{}");

        assertThat(cluster.run(1).requests("cpu")).containsExactlyInAnyOrder("100m", "100m", "300m", "300m");
        assertThat(cluster.run(3).requests("cpu")).containsOnly("100m");
        assertThat(cluster.commands).hasSize(4).allMatch(Command.Resize.class::isInstance);
    }

    private void stall(@Nullable Condition pending, @Nullable Condition progress) {
        Container old = cluster.newPod().spec().containers().getFirst();
        cluster.pods()
                .forEach(pod -> cluster.report(
                        pod,
                        pending,
                        progress,
                        new PodStatus.ContainerStatus("main", old.requests(), old.limits(), Resources.NONE, 0, null)));
    }
}
