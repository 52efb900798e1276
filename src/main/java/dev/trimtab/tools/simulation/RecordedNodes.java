package dev.trimtab.tools.simulation;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.Timeline;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** How many nodes the real cluster had, by which a reader can judge the model. */
@RegisterForReflection
public record RecordedNodes(
        double nodeHours, int peakNodes, @JsonIgnore List<SimulationResult.Point> nodes) {

    public static Optional<RecordedNodes> of(Scenario scenario) {
        Timeline time = scenario.time();
        return scenario.recordedNodes().map(curve -> {
            StepSeries nodes = new StepSeries(time);
            for (Instant now = time.start(); now.isBefore(time.end()); now = now.plus(time.step())) {
                nodes.add(curve.at(now.getEpochSecond()));
            }
            return new RecordedNodes(nodes.hours(), nodes.most(), nodes.points());
        });
    }
}
