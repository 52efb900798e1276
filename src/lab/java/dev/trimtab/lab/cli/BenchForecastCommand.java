package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.CsvFlags;
import dev.trimtab.lab.bench.forecast.ForecastBench;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the forecaster, or scores it on a folder of traces. */
@Command(name = "forecast", description = "Time a fit on a week of history, or score the forecaster on traces.")
final class BenchForecastCommand implements Callable<Integer> {

    @Option(
            names = "--traces",
            paramLabel = "FOLDER",
            showDefaultValue = Visibility.NEVER,
            description = "Backtest the last four days of each CSV file here, against baselines.json if there is one.")
    @Nullable
    Path traces;

    @Mixin
    CsvFlags csv = new CsvFlags();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        if (traces == null) {
            ForecastBench.speed(out);
        } else {
            ForecastBench.score(out, traces, csv.options());
        }
        return 0;
    }
}
