package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulationProgressTest {
    private Instant now = Instant.EPOCH;

    @Test
    void aRunSaysEveryTenSecondsHowMuchIsLeftAndNothingAtItsEnd() {
        List<String> lines = new ArrayList<>();
        SimulationProgress progress = new SimulationProgress(() -> now, lines::add);

        for (int second = 1; second <= 30; second++) {
            now = now.plusSeconds(1);
            progress.accept(second / 30.0);
        }

        assertThat(lines).containsExactly("Simulated 33%; about 20s left", "Simulated 66%; about 10s left");
    }
}
