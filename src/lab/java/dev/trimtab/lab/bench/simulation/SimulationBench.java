package dev.trimtab.lab.bench.simulation;

import dev.trimtab.core.model.Durations;
import dev.trimtab.lab.bench.Traces;
import dev.trimtab.tools.simulation.Simulation;
import dev.trimtab.tools.simulation.SimulationProgress;
import dev.trimtab.tools.simulation.SimulationResult;
import dev.trimtab.tools.simulation.report.Comparison;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Times a {@link BusyWeek} of this many workloads, if any, and compares set-ups on recorded load. */
public record SimulationBench(ScenarioReader reader, int workloads, int scale, Duration step, PrintWriter out) {
    private static final Path NAME = Path.of("benchmark");

    /** The traces are read first, so that a fault in one does not wait for the timed week. */
    public void run(@Nullable Path traces) {
        Map<String, TraceWeeks> weeks =
                traces == null ? Map.of() : Traces.read(traces, file -> new TraceWeeks(file, reader.csv()));
        if (workloads > 0) {
            time(reader.read(NAME, BusyWeek.yaml(workloads, scale, step)));
        }
        if (!weeks.isEmpty()) {
            compare(weeks, week -> reader.read(NAME, week.together()), "Node-hours", SimulationResult::nodeHours);
            compare(weeks, week -> reader.read(NAME, week.forecast()), "Replica-hours", SimulationResult::replicaHours);
        }
    }

    public void measureHistory() {
        print(new HistoryBench().run(reader.read(NAME, BusyWeek.yaml(workloads, scale, step))));
    }

    private void time(Scenario scenario) {
        long began = System.nanoTime();
        Duration cpuBefore = cpuTime();
        SimulationResult outcome = Simulation.compare(
                        scenario, new SimulationProgress(InstantSource.system(), line -> print(line + "\n")))
                .getFirst();
        print(String.format(
                Locale.ROOT,
                "A week of %d workloads in steps of %s took %.1f s (%.1f CPU seconds): %.0f pods on average, up to %d nodes, %d evictions%n",
                workloads,
                Durations.format(step),
                (double) (System.nanoTime() - began) / 1e9,
                (double) cpuTime().minus(cpuBefore).toMillis() / 1e3,
                outcome.replicaHours() / (double) scenario.time().duration().toHours(),
                outcome.peakNodes(),
                outcome.evictions()));
    }

    private void compare(
            Map<String, TraceWeeks> weeks,
            Function<TraceWeeks, Scenario> setUp,
            String measure,
            ToDoubleFunction<SimulationResult> of) {
        List<List<String>> rows = new ArrayList<>();
        weeks.forEach((name, week) -> {
            List<SimulationResult> pair = Simulation.compare(setUp.apply(week));
            SimulationResult ours = pair.getLast().coordinated() ? pair.getLast() : pair.getFirst();
            SimulationResult other = pair.getLast().coordinated() ? pair.getFirst() : pair.getLast();
            if (rows.isEmpty()) {
                rows.add(List.of(
                        "Trace",
                        measure + ": " + other.name(),
                        ours.name(),
                        "change",
                        "Hours under-provisioned: " + other.name(),
                        ours.name()));
            }
            rows.add(List.of(
                    name,
                    Comparison.number(of.applyAsDouble(other), 0),
                    Comparison.number(of.applyAsDouble(ours), 0),
                    String.format(Locale.ROOT, "%+.1f%%", 100 * (of.applyAsDouble(ours) / of.applyAsDouble(other) - 1)),
                    Comparison.number(other.underProvisionedHours(), 2),
                    Comparison.number(ours.underProvisionedHours(), 2)));
        });
        print("\n" + Comparison.aligned(rows));
    }

    private void print(String text) {
        out.append(text).flush();
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }
}
