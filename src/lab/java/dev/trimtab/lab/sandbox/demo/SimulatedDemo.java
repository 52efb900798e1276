package dev.trimtab.lab.sandbox.demo;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Shipped;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.simulation.Simulation;
import dev.trimtab.tools.simulation.SimulationResult;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import dev.trimtab.tools.simulation.scenario.Settings;
import dev.trimtab.tools.simulation.world.App;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The five examples in the simulator, one after another, for a machine that cannot run a control plane. */
record SimulatedDemo(Consumer<String> out, Settings.Parser flags) {
    /** In the simulator a node group takes the place of the Cluster API's objects. */
    private static final Set<String> CLOUD_KINDS = Set.of("MachineDeployment", "SandboxMachineTemplate");

    void play(Collection<Scaler> chosen) {
        ScenarioReader reader = new ScenarioReader(flags, CsvOptions.DEFAULT);
        List<String> results = new TreeSet<>(chosen)
                .stream().map(scaler -> play(scaler, reader)).toList();
        out.accept("");
        results.forEach(out);
        out.accept(
                "\nThis was a simulation, so there is no cluster or dashboard. `trimtab simulate FILE` plays scenarios of your own.");
    }

    private String play(Scaler scaler, ScenarioReader reader) {
        String file = scaler.label() + ".yaml";
        String objects = Json.documents(Shipped.file("examples/" + file)).stream()
                .filter(object -> !CLOUD_KINDS.contains(object.path("kind").asText()))
                .map(object -> "\n---\n" + object)
                .collect(Collectors.joining());
        Scenario scenario = reader.read(Path.of(file), Shipped.file("scenarios/demo/" + file) + objects);
        Narrator narrator =
                new Narrator(out, InstantSource.fixed(scenario.time().start()));
        out.accept("");
        narrator.stage(scaler, scenario.name());
        Simulation simulation = new Simulation(
                scenario, scenario.variants().getFirst(), decision -> narrator.tell(DecisionJson.of(0, decision)));
        App app = simulation.world().apps().iterator().next();
        Resources before = app.size();
        List<Integer> replicas = new ArrayList<>();
        List<Integer> nodes = new ArrayList<>();
        while (!simulation.finished()) {
            note(
                    replicas,
                    simulation
                            .world()
                            .view()
                            .workload(app.ref().id())
                            .orElseThrow()
                            .replicas());
            note(nodes, simulation.world().cloud().machines());
            simulation.step();
        }
        SimulationResult outcome = simulation.finish();
        String name = app.ref().key().name();
        String sentence = switch (scaler) {
            case HORIZONTAL -> name + "'s replicas went " + replicas;
            case VERTICAL ->
                name + "'s pods went from " + before + " to " + app.size() + ", with " + outcome.evictions()
                        + " evictions";
            case NODES -> "the pool went " + nodes;
            case RESIZER -> "at " + nodes.getLast() + " nodes " + name + " has " + app.size();
            case PREDICTIVE ->
                name + "'s replicas went " + replicas + ", and it was short of CPU for "
                        + Durations.format(Duration.ofSeconds(Math.round(3600 * outcome.underProvisionedHours())));
        };
        return String.format("%-10s  %s", scaler.label(), sentence);
    }

    private static void note(List<Integer> values, int value) {
        if (values.isEmpty() || values.getLast() != value) {
            values.add(value);
        }
    }
}
