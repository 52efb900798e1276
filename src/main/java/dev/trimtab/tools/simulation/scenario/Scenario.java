package dev.trimtab.tools.simulation.scenario;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A scenario that can be run. Its edits are in the order of their times. */
public record Scenario(
        String name,
        Timeline time,
        long seed,
        List<ContainerLoad> loads,
        List<Edit> edits,
        Optional<Curve> recordedNodes,
        List<Scenario.Variant> variants) {
    /** One way to run a scenario. Uncoordinated, no scaler learns anything from another. */
    public record Variant(
            String name, boolean coordinated, Settings settings, ScenarioObjects objects, List<ScenarioGroup> pools) {
        public Variant uncoordinated() {
            return new Variant("uncoordinated", false, settings, objects, pools);
        }
    }

    /** Adds the first variant without coordination, unless some variant runs so already. */
    public Scenario withUncoordinated() {
        return variants.stream().allMatch(Variant::coordinated)
                ? new Scenario(
                        name,
                        time,
                        seed,
                        loads,
                        edits,
                        recordedNodes,
                        Stream.concat(
                                        variants.stream(),
                                        Stream.of(variants.getFirst().uncoordinated()))
                                .toList())
                : this;
    }
}
