package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.lab.bench.report.ReportBench;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The time and memory of a report. */
@Command(name = "report", description = "Time `trimtab report` on eight days of history.")
final class BenchReportCommand implements Runnable {
    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "N",
            defaultValue = "100,1000",
            description = "The numbers of workloads to try.")
    List<Integer> sizes = new ArrayList<>();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        sizes.forEach(size -> FlagChecks.between("--workloads", size, 1, 5_000));
        ReportBench.run(
                sizes.stream().sorted().distinct().toList(), spec.commandLine().getOut()::println);
    }
}
