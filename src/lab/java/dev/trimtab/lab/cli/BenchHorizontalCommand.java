package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.lab.bench.horizontal.HorizontalBench;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the horizontal policy on a large cluster in memory. */
@Command(name = "horizontal", description = "Time the evaluation of every autoscaler after one poll of usage.")
final class BenchHorizontalCommand implements Runnable {

    @Spec
    CommandSpec command;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(
            names = "--scalers",
            paramLabel = "N",
            defaultValue = "1000",
            description = "HorizontalScalers, each with a Deployment.")
    int scalers;

    @Option(names = "--replicas", paramLabel = "N", defaultValue = "30", description = "Pods in each Deployment.")
    int replicas;

    @Override
    public void run() {
        FlagChecks.between("--scalers", scalers, 1, 5_000);
        FlagChecks.between("--replicas", replicas, 1, Math.min(1_000, Math.floorDiv(150_000, scalers)));
        new HorizontalBench(scalers, replicas).run(command.commandLine().getOut());
    }
}
