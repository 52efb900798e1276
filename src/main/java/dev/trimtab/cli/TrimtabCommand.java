package dev.trimtab.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The list of commands. */
@RegisterForReflection
@Command(
        name = "trimtab",
        description = "All of a Kubernetes cluster's autoscaling in one process.",
        version = "trimtab 0.1.0",
        subcommands = {
            RunCommand.class,
            DemoCommand.class,
            ManifestsCommand.class,
            CheckCommand.class,
            CleanupCommand.class,
            ExplainCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            RecommendCommand.class,
            ForecastCommand.class,
            SimulateCommand.class,
            NannyCommand.class,
            XelonCommand.class,
            BenchCommand.class
        })
final class TrimtabCommand {
    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;
}
