package dev.trimtab.cli;

import dev.trimtab.bench.horizontal.HorizontalBench;
import dev.trimtab.cli.flags.Checks;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the horizontal policy on a large cluster in memory. */
@RegisterForReflection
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
        Checks.between("--scalers", scalers, 1, 5_000);
        Checks.between("--replicas", replicas, 1, Math.min(1_000, Math.floorDiv(150_000, scalers)));
        new HorizontalBench(scalers, replicas).run(command.commandLine().getOut());
    }
}
