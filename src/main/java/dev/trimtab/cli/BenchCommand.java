package dev.trimtab.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The benchmarks. */
@RegisterForReflection
@Command(
        name = "bench",
        description = "Run a benchmark.",
        subcommands = {
            BenchClusterCommand.class,
            BenchRecommendCommand.class,
            BenchForecastCommand.class,
            BenchNodesCommand.class,
            BenchSoakCommand.class,
            BenchSimulateCommand.class,
            BenchHorizontalCommand.class
        })
final class BenchCommand {
    @Mixin
    CommonOptions common = new CommonOptions();
}
