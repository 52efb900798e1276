package dev.trimtab.lab.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.bench.cluster.load.BenchLayout;
import dev.trimtab.lab.bench.cluster.measure.Figure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.junit.jupiter.api.Test;

class FigureTableTest {
    @Test
    void ratiosAreOursOverTheOthersWhereBothWereMeasured() {
        String table = FigureTable.of(result(1_000, 200), false);
        assertThat(table).containsPattern("Memory, steady \\(MiB\\) +200 +250 +2500 +0.8 +0.08\n");
        assertThat(table).containsPattern("Memory in an empty cluster \\(MiB\\) +100\n");
        assertThat(table).contains("the real API server").doesNotContain("Sidecar");
    }

    @Test
    void aSyntheticRunSaysSo() {
        assertThat(FigureTable.of(result(100, 120), true)).contains("synthetic");
    }

    @Test
    void theChartDrawsMemoryAboveIdle() {
        assertThat(GrowthChart.of(List.of(result(1_000, 170), result(100, 107)), true))
                .contains("synthetic", ">70<", ">7<");
    }

    private static ClusterBench.Result result(int nodes, double memory) {
        SequencedMap<String, Map<Figure, Double>> columns = new LinkedHashMap<>();
        columns.put("native", Map.of(Figure.IDLE_MEMORY, 100.0, Figure.STEADY_MEMORY, memory, Figure.STEADY_CPU, 1.5));
        columns.put(ClusterBench.BASELINE, Map.of(Figure.STEADY_MEMORY, 250.0));
        columns.put(ClusterBench.UPSTREAM, Map.of(Figure.STEADY_MEMORY, 2_500.0));
        return new ClusterBench.Result(new BenchLayout(nodes, 1), columns);
    }
}
