package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.CsvFlags;
import dev.trimtab.cli.SimulatedFlags;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.lab.bench.simulation.SimulationBench;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the simulator, and plays recorded load through it. */
@Command(
        name = "simulate",
        description = "Time a simulated week of many workloads, and compare set-ups on recorded load.")
final class BenchSimulateCommand implements Runnable {

    @Option(names = "--workloads", paramLabel = "N", description = "Workloads in the timed week; 0 leaves it out.")
    int workloads = 100;

    @Option(
            names = "--scale",
            paramLabel = "N",
            description = "Multiplies each workload's load. 1,000 workloads at 8 need 1,000 nodes.")
    int scale = 1;

    @Option(names = "--step", paramLabel = "DURATION", defaultValue = "1m", description = "The timed week's step.")
    Duration step = Duration.ofMinutes(1);

    @Option(
            names = "--traces",
            paramLabel = "DIR",
            description = "A folder of timestamp,value CSVs, each of eight days or more.")
    @Nullable
    Path traces;

    @Option(names = "--history", description = "Measure the room that the week's Decisions take, in place of the time.")
    boolean history;

    @Mixin
    CsvFlags csv = new CsvFlags();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        FlagChecks.between("--workloads", workloads, 0, 2_000);
        FlagChecks.between("--scale", scale, 1, 10);
        SimulationBench bench = new SimulationBench(
                new ScenarioReader(new SimulatedFlags(), csv.options()),
                workloads,
                scale,
                step,
                spec.commandLine().getOut());
        if (history) {
            bench.measureHistory();
        } else {
            bench.run(traces);
        }
    }
}
