package dev.trimtab.scaler.vertical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.model.Ref;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReplicasAndSizeTest {
    private static final Ref HPA = new Ref("autoscaling/v2", "HorizontalPodAutoscaler", Rehearsal.APP, "");
    private static final String SIZE = "{requests: {cpu: 1, memory: 500Mi}}";

    @Test
    void underACpuTargetTheRequestHoldsWhereUsagePerPodWouldShrinkIt() {
        Rehearsal together = underHpa(Rehearsal.AT_ONCE, "cpu", 2, 40);
        Rehearsal apart = underHpa(Rehearsal.AT_ONCE.uncoordinated(), "cpu", 2, 40);

        assertThat(hours(together, 48).advice().target().cpuMillis()).isEqualTo(1000);
        assertThat(hours(apart, 2).advice().target().cpuMillis()).isEqualTo(587);
    }

    @Test
    void belowTheFloorTheRequestGrowsOnceThePeakHasHeldFiveMinutes() {
        Rehearsal cluster = underHpa(Rehearsal.AT_ONCE, "cpu", 2, 4);

        assertThat(cluster.run(5).advice().target().cpuMillis()).isEqualTo(1000);
        assertThat(cluster.run(3).requests("cpu")).containsOnly("2500m");
    }

    @Test
    void aboveTheCeilingTheRequestShrinksOnlyWithADayOfHistory() {
        Rehearsal cluster = underHpa(Rehearsal.AT_ONCE, "cpu", 16, 40);

        assertThat(hours(cluster, 23).advice().target().cpuMillis()).isEqualTo(1000);
        assertThat(hours(cluster, 2).advice().target().cpuMillis()).isEqualTo(500);
    }

    @Test
    void underAMemoryTargetOnlyAnOomKillMovesTheRequest() {
        Rehearsal cluster = underHpa(Rehearsal.AT_ONCE, "memory", 2, 40);
        assertThat(cluster.run(10).advice().target()).hasToString("cpu 587m, memory 500Mi");

        cluster.oomKill(cluster.pods().getFirst());
        assertThat(cluster.run(3).requests("memory")).containsOnly("600Mi");
    }

    private static Rehearsal underHpa(VerticalConfig config, String resource, int min, int max) {
        Rehearsal cluster = new Rehearsal(config, false, 50).deploy(8, SIZE).vpa("");
        cluster.cpu = 500;
        cluster.coordination.provideReplicaTargets(_ -> Optional.of(
                new ReplicaTargets.Target(HPA, min, max, List.of(new ReplicaTargets.Utilization(resource, "", 50)))));
        return cluster;
    }

    private static Rehearsal hours(Rehearsal cluster, int hours) {
        for (int step = 0; step < hours * 12; step++) {
            cluster.measure();
            cluster.pass();
            cluster.now = cluster.now.plus(Duration.ofMinutes(5));
        }
        return cluster;
    }
}
