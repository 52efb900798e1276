package dev.trimtab.lab.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.bench.cluster.load.BenchLayout;
import dev.trimtab.lab.bench.cluster.load.BenchUsage;
import dev.trimtab.lab.bench.cluster.load.Population;
import dev.trimtab.lab.bench.cluster.measure.Figure;
import dev.trimtab.lab.bench.cluster.measure.Part;
import dev.trimtab.lab.bench.cluster.testbed.RealTestbed;
import dev.trimtab.lab.bench.cluster.testbed.SyntheticTestbed;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs each part at the smallest size. A part fails if the controller does not do what it measures; no time is judged. */
class ClusterBenchIT {
    private static final int NODES = 10;

    private final BenchUsage usage = new BenchUsage(new BenchLayout(NODES, 3));

    @Test
    void onTheRealServerAQuietClusterGetsNoIdleWriteAndTheWebhookOutlastsAnUpgrade() {
        Map<Figure, Double> figures =
                run(new RealTestbed(usage, false), Part.STEADY, Part.REACTION, Part.RELIST, Part.CHURN);
        assertThat(figures)
                .containsEntry(Figure.IDLE_WRITES, 0.0)
                .containsKeys(Figure.REACTION, Figure.RELIST_WEBHOOK, Figure.CHURN_WEBHOOK);
        assertThat(figures.get(Figure.WRITES)).as("the Lease is renewed").isPositive();
    }

    @Test
    void theSyntheticServerIsEnoughForTheControllerToScale() {
        assertThat(run(new SyntheticTestbed(usage), Part.HORIZONTAL, Part.BURST))
                .containsKeys(Figure.SAMPLE_TO_SCALE, Figure.BURST_MEMORY);
    }

    private Map<Figure, Double> run(Testbed testbed, Part... parts) {
        try (testbed) {
            Population population = new Population(testbed, usage);
            population.create();
            ClusterBench.Plan plan = new ClusterBench.Plan(
                    false,
                    new LinkedHashMap<>(Map.of("ours", TrimtabProgram.preferred())),
                    null,
                    EnumSet.copyOf(List.of(parts)),
                    Duration.ofSeconds(6));
            ClusterBench bench = new ClusterBench(plan, testbed, population, _ -> {});
            bench.measureAll();
            return bench.result().columns().get("ours");
        }
    }
}
