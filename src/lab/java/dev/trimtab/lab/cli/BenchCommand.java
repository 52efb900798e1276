package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The benchmarks. */
@Command(
        name = "bench",
        description = "Run a benchmark.",
        subcommands = {
            BenchClusterCommand.class,
            BenchRecommendCommand.class,
            BenchReportCommand.class,
            BenchForecastCommand.class,
            BenchNodesCommand.class,
            BenchFleetsCommand.class,
            BenchSoakCommand.class,
            BenchSimulateCommand.class,
            BenchHorizontalCommand.class
        })
public final class BenchCommand {
    @Mixin
    CommonOptions common = new CommonOptions();
}
