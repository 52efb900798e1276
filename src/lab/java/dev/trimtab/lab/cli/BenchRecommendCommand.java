package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.Main;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.lab.bench.recommend.RecommendBench;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times {@code recommend} on a large file. */
@Command(name = "recommend", description = "Time `recommend` on a generated file, with a 128 MiB heap.")
final class BenchRecommendCommand implements Callable<Integer> {

    @Option(names = "--rows", paramLabel = "N", description = "Rows in the file, about 70 bytes each.")
    int rows = 10_000_000;

    @Option(names = "--pods", paramLabel = "N", description = "Different pods over the whole file, 100 at a time.")
    int pods = 1_000_000;

    @Option(names = "--descending", description = "Write the newest row first, so that the file must be sorted.")
    boolean descending;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        FlagChecks.atLeast("--rows", rows, 1);
        FlagChecks.atLeast("--pods", pods, RecommendBench.LIVE_PODS);
        new RecommendBench(rows, pods, descending, Main.class)
                .run(spec.commandLine().getOut());

        return 0;
    }
}
