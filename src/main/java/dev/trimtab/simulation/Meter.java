package dev.trimtab.simulation;

import dev.trimtab.decision.Decision;
import dev.trimtab.simulation.scenario.Timeline;
import dev.trimtab.simulation.scenario.Variant;
import dev.trimtab.simulation.world.App;
import dev.trimtab.simulation.world.World;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Adds up what a run costs and where it falls short. What a step shows counts for the whole step. */
final class Meter {
    private static final double GIB = 1 << 30;

    private record Tracks(App app, Track replicas, Track demand, Track serving, Track lacking) {}

    private final Variant variant;
    private final World world;
    private final Instant start;
    private final List<Tracks> workloads;
    private final Track nodes;
    private final Track price;
    private final Track cpuSlack;
    private final Track memorySlack;
    private final Track pending;
    private final Track replicas;
    private final Track lacking;
    private final Map<String, String> warnings = new TreeMap<>();
    private int earlierEvictions;
    private int earlierKills;

    Meter(Variant variant, World world, Timeline time) {
        this.variant = variant;
        this.world = world;
        start = time.start();
        workloads = world.apps().stream()
                .map(app -> new Tracks(app, new Track(time), new Track(time), new Track(time), new Track(time)))
                .toList();
        nodes = new Track(time);
        price = new Track(time);
        cpuSlack = new Track(time);
        memorySlack = new Track(time);
        pending = new Track(time);
        replicas = new Track(time);
        lacking = new Track(time);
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

    /** At the first step no pod has a usable sample yet, which is no news. */
    void note(Decision decision) {
        if (decision.notice() == Decision.Notice.WARNING && decision.time().isAfter(start)) {
            warnings.computeIfAbsent(
                    decision.scaler().label() + "/" + decision.reason().code(),
                    _ -> decision.subject() + ": " + decision.message());
        }
    }

    Outcome outcome() {
        return new Outcome(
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

    private static Outcome.WorkloadOutcome outcome(Tracks tracks) {
        App app = tracks.app();
        Track replicas = tracks.replicas();
        return new Outcome.WorkloadOutcome(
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
