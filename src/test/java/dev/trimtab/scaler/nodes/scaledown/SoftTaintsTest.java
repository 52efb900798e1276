package dev.trimtab.scaler.nodes.scaledown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.scaler.nodes.FakeGroup;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import org.junit.jupiter.api.Test;

class SoftTaintsTest {
    @Test
    void aPauseHoldsADueNodeAndTakesItsSoftTaintOff() {
        World world = new World();
        FakeGroup pool = world.group("pool", 0, 1, 1);
        world.run("1m");
        assertThat(tainted(world)).isEqualTo(1);

        world.brake = new Brakes.Brake(CommonReason.PAUSED, "Paused");
        world.run("10m");

        assertThat(world.about("pool-1").reason()).isEqualTo(CommonReason.PAUSED);
        assertThat(pool.deleted).isEmpty();
        assertThat(tainted(world)).isZero();
    }

    @Test
    void theCountIsSpentOnceAScanIntervalHoweverManyPassesRun() {
        World world = new World("--max-bulk-soft-taint-count=3", "--scan-interval=1m");
        world.group("idle", 0, 9, 9);

        world.run("1m");
        assertThat(tainted(world)).isEqualTo(3);
        world.tick();
        assertThat(tainted(world)).isEqualTo(6);
    }

    private static long tainted(World world) {
        return world.cluster.truth.nodes().all().stream()
                .filter(node -> node.taint(DrainMarks.CANDIDATE).isPresent())
                .count();
    }
}
