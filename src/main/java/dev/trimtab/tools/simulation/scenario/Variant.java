package dev.trimtab.tools.simulation.scenario;

import java.util.List;

/** One way to run a scenario. Uncoordinated, no scaler learns anything from another. */
public record Variant(
        String name, boolean coordinated, Settings settings, ScenarioObjects objects, List<ScenarioGroup> pools) {
    public Variant uncoordinated() {
        return new Variant("uncoordinated", false, settings, objects, pools);
    }
}
