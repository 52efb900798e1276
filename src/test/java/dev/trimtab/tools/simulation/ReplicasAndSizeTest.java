package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.crds.Shipped;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ReplicasAndSizeTest {
    private static final String CONSTANT_DEMAND = Shipped.file("scenarios/replicas-and-size.yaml");

    @Test
    void sizeAndCountSettleBelowTheMaximumAndStayForAWeek() {
        Play play = Play.coordinated(CONSTANT_DEMAND).until("7d");
        Set<List<Long>> states = new HashSet<>();
        play.until("14d", () -> states.add(requests(play)));

        assertThat(states).hasSize(1);
        List<Long> settled = requests(play);
        long total = settled.stream().mapToLong(Long::longValue).sum();
        assertThat(settled).hasSizeLessThan(40);
        assertThat(total).isLessThanOrEqualTo(8800);
        assertThat(4000.0 / (double) total).isLessThanOrEqualTo(0.55);
    }

    @Test
    void uncoordinatedTheyChaseEachOtherToTheMaximum() {
        Play play = Play.uncoordinated(CONSTANT_DEMAND).until("14d");

        assertThat(requests(play)).hasSize(40).allMatch(request -> request < 329);
        assertThat(play.simulation.finish().evictions()).isGreaterThan(40);
    }

    /** The load repeats each day, so once the size has settled, the count must repeat too. */
    @Property(tries = 5, seed = "6", shrinking = ShrinkingMode.OFF)
    void replicasAndSizeSettleUnderAnyDailyLoad(
            @ForAll @IntRange(min = 200, max = 12_000) int demand,
            @ForAll @IntRange(max = 80) int swing,
            @ForAll @IntRange(min = 50, max = 4_000) int request,
            @ForAll @IntRange(min = 40, max = 85) int percent,
            @ForAll @IntRange(min = 4, max = 30) int max,
            @ForAll boolean builtIn) {
        Play play = Play.coordinated("""
                duration: 7d
                step: 5m
                flags: ["--scalers=horizontal,vertical"]
                nodeGroups: [{name: big, cpu: 400, memory: 400Gi, min: 1, max: 1}]
                load: [{workload: web, podMemory: 100Mi, cpu: {base: %dm, daily: {amplitude: %d0m}}}]
                """.formatted(demand, swing)
                + Play.deployment("web", 2, request + "m")
                + Play.vpa("web", "Recreate", "")
                + Play.object(
                        "{kind: %s, metadata: {name: web}, spec: %s}",
                        builtIn ? "HorizontalPodAutoscaler" : "HorizontalScaler",
                        Play.replicaRule("web", max, percent)));
        play.until("5d");
        Set<Long> sizes = new HashSet<>();
        List<Integer> counts = new ArrayList<>();
        play.until("7d", () -> {
            sizes.addAll(requests(play));
            counts.add(play.pods("web").size());
            assertThat(play.simulation.world().apps())
                    .noneMatch(app -> app.sample().underProvisioned());
        });

        assertThat(sizes).hasSize(1);
        assertThat(counts.subList(counts.size() / 2, counts.size())).isEqualTo(counts.subList(0, counts.size() / 2));
    }

    private static List<Long> requests(Play play) {
        return play.pods("web").stream()
                .map(pod -> pod.requests().cpuMillis())
                .sorted()
                .toList();
    }
}
