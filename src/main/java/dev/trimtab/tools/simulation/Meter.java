package dev.trimtab.tools.simulation;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.scenario.Timeline;
import dev.trimtab.tools.simulation.world.App;
import dev.trimtab.tools.simulation.world.World;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Adds up what a run costs and where it falls short. What a step shows counts for the whole step. */
final class Meter {
    private static final double GIB = 1 << 30;

    private record Tracks(App app, StepSeries replicas, StepSeries demand, StepSeries serving, StepSeries lacking) {}

    private final Variant variant;
    private final World world;
    private final Instant start;
    private final List<Tracks> workloads;
    private final StepSeries nodes;
    private final StepSeries price;
    private final StepSeries cpuSlack;
    private final StepSeries memorySlack;
    private final StepSeries pending;
    private final StepSeries replicas;
    private final StepSeries lacking;
    private final Map<String, String> warnings = new TreeMap<>();
    private int earlierEvictions;
    private int earlierKills;

    Meter(Variant variant, World world, Timeline time) {
        this.variant = variant;
        this.world = world;
        start = time.start();
        workloads = world.apps().stream()
                .map(app -> new Tracks(
                        app, new StepSeries(time), new StepSeries(time), new StepSeries(time), new StepSeries(time)))
                .toList();
        nodes = new StepSeries(time);
        price = new StepSeries(time);
        cpuSlack = new StepSeries(time);
        memorySlack = new StepSeries(time);
        pending = new StepSeries(time);
        replicas = new StepSeries(time);
        lacking = new StepSeries(time);
    }

    void begin(Instant now) {
        if (now.equals(start)) {
            earlierEvictions = world.evictions();
            earlierKills = world.oomKills();
        }
    }

    void record(Instant now) {
        if (now.isBefore(start)) {
            return;
        }
        nodes.add(world.cloud().machines());
        price.add(world.cloud().pricePerHour());
        cpuSlack.add(sum(sample -> Math.max(0, (double) sample.requested() - sample.demand()) / 1000));
        memorySlack.add(sum(sample -> Math.max(0, (double) sample.memoryRequested() - sample.memoryUsed()) / GIB));
        pending.add(sum(App.Sample::pending));
        replicas.add(sum(App.Sample::pods));
        lacking.add(sum(sample -> sample.underProvisioned() ? 1 : 0));
        for (Tracks tracks : workloads) {
            App.Sample sample = tracks.app().sample();
            tracks.replicas().add(sample.pods());
            tracks.demand().add(sample.demand() / 1000);
            tracks.serving().add(sample.serving() / 1000.0);
            tracks.lacking().add(sample.underProvisioned() ? 1 : 0);
        }
    }

    /** At the first step no pod has a usable sample yet, which says nothing. */
    void note(Decision decision) {
        if (decision.notice() == Decision.Notice.WARNING && decision.time().isAfter(start)) {
            warnings.computeIfAbsent(
                    decision.scaler().label() + "/" + decision.reason().code(),
                    _ -> decision.subject() + ": " + decision.message());
        }
    }

    SimulationResult outcome() {
        return new SimulationResult(
                variant.name(),
                variant.coordinated(),
                nodes.hours(),
                price.hours(),
                nodes.most(),
                replicas.hours(),
                cpuSlack.hours(),
                memorySlack.hours(),
                lacking.hours(),
                pending.hours(),
                world.evictions() - earlierEvictions,
                world.oomKills() - earlierKills,
                workloads.stream().map(Meter::outcome).toList(),
                warnings,
                nodes.points());
    }

    private static SimulationResult.WorkloadOutcome outcome(Tracks tracks) {
        App app = tracks.app();
        StepSeries replicas = tracks.replicas();
        return new SimulationResult.WorkloadOutcome(
                app.ref().toString(),
                replicas.hours(),
                replicas.least(),
                replicas.most(),
                app.sample().pods(),
                app.size().toString(),
                tracks.lacking().hours(),
                replicas.points(),
                tracks.demand().points(),
                tracks.serving().points());
    }

    private double sum(ToDoubleFunction<App.Sample> part) {
        double sum = 0;
        for (Tracks tracks : workloads) {
            sum += part.applyAsDouble(tracks.app().sample());
        }
        return sum;
    }
}
