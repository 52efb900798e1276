package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.SimulatedFlags;
import dev.trimtab.lab.bench.fleets.FleetBench;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Cost against evictions. */
@Command(name = "fleets", description = "Compare the cost and the evictions of several ways to choose nodes.")
final class BenchFleetsCommand implements Runnable {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Scenarios, each with its least possible cost in a first line such as '# bound: 1234.5'.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--set-ups", split = ",", paramLabel = "NAME", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<FleetBench.SetUp> setUps = new ArrayList<>(List.of(FleetBench.SetUp.values()));

    @Option(names = "--each", description = "Also show each fleet's own figures.")
    boolean each;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .print(new FleetBench(new ScenarioReader(new SimulatedFlags(), CsvOptions.DEFAULT), setUps, each)
                        .run(files));
    }
}
