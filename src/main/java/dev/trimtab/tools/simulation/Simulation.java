package dev.trimtab.tools.simulation;

import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.tools.simulation.driver.Driver;
import dev.trimtab.tools.simulation.driver.Drivers;
import dev.trimtab.tools.simulation.scenario.Edit;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.scenario.Timeline;
import dev.trimtab.tools.simulation.world.Quirks;
import dev.trimtab.tools.simulation.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;

/** One variant of a scenario, from its first step to its last. */
public final class Simulation {
    private final Timeline time;
    private final World world;
    private final List<Driver> drivers;
    private final Deque<Edit> edits;
    private final Consumer<Decision> journal;
    private final Meter meter;
    private Instant now;

    public Simulation(Scenario scenario, Variant variant, Consumer<Decision> journal) {
        this(scenario, variant, journal, (world, outcomes) -> Drivers.of(world, scenario, variant, outcomes));
    }

    /** With other drivers than our scalers'. */
    public Simulation(
            Scenario scenario,
            Variant variant,
            Consumer<Decision> journal,
            BiFunction<World, Outcomes, List<Driver>> drivers) {
        time = scenario.time();
        world = new World(scenario, variant, Quirks.NONE);
        edits = new ArrayDeque<>(scenario.edits());
        meter = new Meter(variant, world, time);
        this.journal = journal.andThen(meter::note);
        this.drivers = drivers.apply(world, new Outcomes(this.journal));
        now = time.firstStep();
    }

    /** Runs every variant. They share nothing that changes, so they run side by side. */
    public static List<SimulationResult> compare(Scenario scenario) {
        return compare(scenario, _ -> {});
    }

    /** The same. After each step, the listener hears which share of all steps has been taken. */
    public static List<SimulationResult> compare(Scenario scenario, DoubleConsumer progress) {
        Timeline time = scenario.time();
        double all = Math.ceil(
                        (double) Duration.between(time.firstStep(), time.end()).toMillis()
                                / (double) time.step().toMillis())
                * scenario.variants().size();
        AtomicLong taken = new AtomicLong();
        return scenario.variants().parallelStream()
                .map(variant -> new Simulation(scenario, variant, _ -> {})
                        .finish(() -> progress.accept((double) taken.incrementAndGet() / all)))
                .toList();
    }

    /** The time of the next step. */
    public Instant now() {
        return now;
    }

    public World world() {
        return world;
    }

    public boolean finished() {
        return !now.isBefore(time.end());
    }

    public void step() {
        while (!edits.isEmpty() && !time.start().plus(edits.getFirst().at()).isAfter(now)) {
            Edit edit = edits.removeFirst();
            world.app(edit.workload()).ifPresent(app -> {
                edit.replicas().ifPresent(app::scale);
                if (edit.restart()) {
                    app.rollOut(UnaryOperator.identity());
                }
            });
        }
        meter.begin(now);
        world.advance(now);
        meter.record(now);
        for (Driver driver : drivers) {
            driver.step(now, journal);
            world.settle();
        }
        now = now.plus(time.step());
    }

    /** Takes the steps that are left. */
    public SimulationResult finish() {
        return finish(() -> {});
    }

    private SimulationResult finish(Runnable afterStep) {
        while (!finished()) {
            step();
            afterStep.run();
        }
        return meter.outcome();
    }
}
