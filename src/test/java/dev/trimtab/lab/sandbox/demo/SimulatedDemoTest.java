package dev.trimtab.lab.sandbox.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.tools.simulation.Play;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedDemoTest {
    private final List<String> lines = new ArrayList<>();

    private Demo withNothingInstalled(Path cache) {
        Programs none = new Programs(Map.of("PATH", "", "XDG_CACHE_HOME", cache.toString()), lines::add);
        return new Demo(lines::add, List.of(Scaler.values()), List.of(), none, () -> Play.FLAGS);
    }

    @Test
    void withoutAControlPlaneTheExamplesPlayInTheSimulator(@TempDir Path cache) {
        withNothingInstalled(cache).run(false);

        assertThat(lines.getFirst())
                .startsWith("No control plane can be installed here")
                .contains("micromamba");
        assertThat(String.join("\n", lines))
                .contains(
                        "New size: 4",
                        "Evicted pod hamster",
                        "setting group workers size to 5",
                        "php's replicas went [1, 4, 5, 1]",
                        "to cpu 587m, memory 250Mi, with 2 evictions",
                        "the pool went [3, 5, 3]",
                        "at 100 nodes heapster has cpu 125m, memory 500Mi",
                        "short of CPU for 0s");
    }

    @Test
    void theCheckStillNeedsTheRealOne(@TempDir Path cache) {
        assertThatThrownBy(() -> withNothingInstalled(cache).run(true))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("--check needs a real control plane");
        assertThat(lines).isEmpty();
    }
}
