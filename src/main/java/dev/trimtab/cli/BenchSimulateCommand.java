package dev.trimtab.cli;

import dev.trimtab.bench.simulation.BusyWeek;
import dev.trimtab.bench.simulation.TraceWeeks;
import dev.trimtab.cli.flags.Checks;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Durations;
import dev.trimtab.simulation.Outcome;
import dev.trimtab.simulation.Simulation;
import dev.trimtab.simulation.report.Comparison;
import dev.trimtab.simulation.scenario.Scenario;
import dev.trimtab.simulation.scenario.ScenarioReader;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the simulator, and plays recorded load through it. */
@RegisterForReflection
@Command(
        name = "simulate",
        description = "Time a simulated week of many workloads, and compare set-ups on recorded load.")
final class BenchSimulateCommand implements Runnable {
    private static final Path NAME = Path.of("benchmark");

    @Option(names = "--workloads", paramLabel = "N", description = "Workloads in the timed week; 0 leaves it out.")
    int workloads = 100;

    @Option(names = "--step", paramLabel = "DURATION", defaultValue = "1m", description = "The timed week's step.")
    Duration step = Duration.ofMinutes(1);

    @Option(
            names = "--traces",
            paramLabel = "DIR",
            description = "A folder of timestamp,value CSVs, each of eight days or more.")
    @Nullable
    Path traces;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        Checks.between("--workloads", workloads, 0, 2_000);
        Map<String, TraceWeeks> weeks = traces == null ? Map.of() : read(traces);
        ScenarioReader reader = new ScenarioReader(new SimulatedFlags());
        if (workloads > 0) {
            time(reader.read(NAME, BusyWeek.yaml(workloads, step)));
        }
        if (!weeks.isEmpty()) {
            compare(weeks, week -> reader.read(NAME, week.together()), "Node-hours", Outcome::nodeHours);
            compare(weeks, week -> reader.read(NAME, week.forecast()), "Replica-hours", Outcome::replicaHours);
        }
    }

    private void time(Scenario scenario) {
        long began = System.nanoTime();
        Duration cpuBefore = cpuTime();
        Outcome outcome = Simulation.compare(scenario).getFirst();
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
            ToDoubleFunction<Outcome> of) {
        List<List<String>> rows = new ArrayList<>();
        weeks.forEach((name, week) -> {
            List<Outcome> pair = Simulation.compare(setUp.apply(week));
            Outcome ours = pair.getLast().coordinated() ? pair.getLast() : pair.getFirst();
            Outcome other = pair.getLast().coordinated() ? pair.getFirst() : pair.getLast();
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
        spec.commandLine().getOut().append(text).flush();
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private static Map<String, TraceWeeks> read(Path folder) {
        Map<String, TraceWeeks> weeks = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(file -> file.toString().endsWith(".csv"))
                    .forEach(file -> weeks.put(
                            String.valueOf(file.getFileName()).replaceFirst("\\.csv$", ""), new TraceWeeks(file)));
        } catch (IOException e) {
            throw new BadInput("--traces: " + folder + " is not a folder that can be read", e);
        }
        if (weeks.isEmpty()) {
            throw new BadInput("--traces: " + folder + " has no .csv file");
        }
        return weeks;
    }
}
