package dev.trimtab.tools.simulation;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.trimtab.cli.SimulatedFlags;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Selector;
import dev.trimtab.testing.Builders;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import dev.trimtab.tools.simulation.scenario.Settings;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One variant of a scenario, with its decisions, and the objects that most scenarios need. */
public final class Play {
    private static final Map<List<String>, Settings> PARSED = new ConcurrentHashMap<>();
    public static final Settings.Parser FLAGS = flags -> PARSED.computeIfAbsent(flags, new SimulatedFlags()::parse);

    final Simulation simulation;
    /** All but the holds that warn of nothing, of which only each subject's latest is kept. */
    final List<Decision> decisions = new ArrayList<>();

    private final Map<String, Decision> standing = new HashMap<>();
    private final Instant start;

    Play(String yaml, int variant) {
        Scenario scenario = read(yaml);
        start = scenario.time().start();
        simulation = new Simulation(scenario, scenario.variants().get(variant), decision -> {
            standing.put(decision.subject().key().name() + "/" + decision.topic(), decision);
            if (decision.action() != Action.HOLD) {
                decisions.add(decision);
            }
        });
    }

    static Play coordinated(String yaml) {
        return new Play(yaml, 0);
    }

    static Play uncoordinated(String yaml) {
        return new Play(yaml, 1);
    }

    static Scenario read(String yaml) {
        return new ScenarioReader(FLAGS, CsvOptions.DEFAULT).read(Path.of("s.yaml"), yaml);
    }

    Play until(String time) {
        return until(time, () -> {});
    }

    Play until(String time, Runnable afterEachStep) {
        for (Instant end = at(time); simulation.now().isBefore(end); ) {
            simulation.step();
            afterEachStep.run();
        }
        return this;
    }

    Instant at(String time) {
        return start.plus(Durations.parse(time));
    }

    List<Pod> pods(String app) {
        return simulation.world().view().podsMatching("default", Selector.parse("app=" + app));
    }

    long ready(String app) {
        return pods(app).stream().filter(Pod::ready).count();
    }

    int nodes() {
        return simulation.world().cloud().machines();
    }

    Decision about(String name, String topic) {
        return requireNonNull(standing.get(name + "/" + topic));
    }

    List<Decision> taken(Scaler scaler, Action action) {
        return decisions.stream()
                .filter(decision -> decision.scaler() == scaler && decision.action() == action)
                .toList();
    }

    static String deployment(String name, int replicas, String cpu) {
        return Builders.workload(
                "Deployment",
                name,
                replicas,
                "containers: [{name: main, resources: {requests: {cpu: " + cpu + ", memory: 256Mi}}}]");
    }

    static String vpa(String name, String mode, String policies) {
        return object(
                "{kind: VerticalPodAutoscaler, metadata: {name: %s}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}, updatePolicy: {updateMode: %2$s}, resourcePolicy: {containerPolicies: [%3$s]}}}",
                name, mode, policies);
    }

    /** A VPA whose CPU target is this, whatever the usage. */
    static String vpaAt(String name, String mode, String cpu) {
        return vpa(
                name,
                mode,
                "{containerName: main, controlledResources: [cpu], minAllowed: {cpu: " + cpu + "}, maxAllowed: {cpu: "
                        + cpu + "}}");
    }

    static String replicaRule(String name, int max, int percent) {
        return "{scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: " + name
                + "}, minReplicas: 2, maxReplicas: " + max
                + ", metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: "
                + percent + "}}}]}";
    }

    @FormatMethod
    static String object(String yaml, Object... values) {
        return "\n---\n" + String.format(yaml, values);
    }
}
