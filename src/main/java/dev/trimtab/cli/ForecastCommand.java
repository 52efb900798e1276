package dev.trimtab.cli;

import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.predictive.forecast.Backtest;
import dev.trimtab.scaler.predictive.forecast.ChangePoints;
import dev.trimtab.scaler.predictive.forecast.Fit;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.forecast.Model;
import dev.trimtab.scaler.predictive.forecast.Outlook;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.tools.chart.ForecastPlot;
import dev.trimtab.tools.input.SeriesCsv;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs the controller's forecaster on a file. */
@RegisterForReflection
@Command(name = "forecast", description = "Forecast a timestamp,value CSV file, or test the forecaster on it.")
final class ForecastCommand implements Runnable {
    private static final int MAX_ROWS = 100_000;
    private static final MathContext DIGITS = new MathContext(9);

    @RegisterForReflection
    enum Mode {
        ADJUST,
        RAW
    }

    @Parameters(
            paramLabel = "FILE",
            showDefaultValue = Visibility.NEVER,
            description = "The series, or - for standard input.")
    Path file = Path.of("");

    @Option(
            names = "--horizon",
            paramLabel = "DURATION",
            defaultValue = "10m",
            description = "How far ahead to forecast.")
    Duration horizon = Duration.ZERO;

    @Option(
            names = "--backtest",
            paramLabel = "DURATION",
            showDefaultValue = Visibility.NEVER,
            description = "Forecast each point of this last span from data at least one horizon older.")
    @Nullable
    Duration backtest;

    @Option(
            names = "--change-points",
            description = "Print change-point scores instead; with --backtest, to standard error.")
    boolean changePoints;

    @Option(
            names = "--plot",
            paramLabel = "FILE.svg",
            showDefaultValue = Visibility.NEVER,
            description = "Also draw history, forecast, band and change points.")
    @Nullable
    Path plot;

    @Option(names = "--mode", paramLabel = "adjust|raw", description = "With raw, the forecast is the profile alone.")
    Mode mode = Mode.ADJUST;

    @Option(
            names = "--column",
            paramLabel = "NAME",
            showDefaultValue = Visibility.NEVER,
            description = "The column to forecast, if there are several.")
    @Nullable
    String column;

    @Mixin
    ForecasterFlags settings = new ForecasterFlags();

    @Mixin
    CsvFlags csv = new CsvFlags();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        FlagChecks.atLeast("--horizon", horizon, Duration.ofSeconds(1));
        if (backtest != null) {
            FlagChecks.atLeast("--backtest", backtest, Duration.ofSeconds(1));
        }
        Forecaster forecaster = settings.forecaster();
        Series series = SeriesCsv.read(file, csv.options(), column);
        long gaps = series.size() - series.observed().dividedBy(series.step());
        if (gaps > 0) {
            note("%d of %d points, one every %s, have no value and count as gaps"
                    .formatted(gaps, series.size(), Durations.format(series.step())));
        }
        List<Forecast> forecasts = backtest == null ? ahead(forecaster, series) : tested(forecaster, series, backtest);
        if (plot != null) {
            List<Instant> changes = new ChangePoints(series, forecaster.changePoints()).all();
            save(plot, ForecastPlot.svg(String.valueOf(file.getFileName()), series, forecasts, changes));
        }
        PrintWriter out = spec.commandLine().getOut();
        if (backtest != null) {
            print(
                    out,
                    "timestamp,actual,forecast,upper",
                    forecasts.stream()
                            .map(each -> each.time() + "," + exact(series.value(series.indexOf(each.time())))
                                    + numbers(each.value(), each.upper())));
        } else if (!changePoints) {
            print(
                    out,
                    "timestamp,forecast,lower,upper",
                    forecasts.stream().map(each -> each.time() + numbers(each.value(), each.lower(), each.upper())));
        }
        if (changePoints) {
            printScores(
                    backtest == null ? out : spec.commandLine().getErr(),
                    new ChangePoints(series, forecaster.changePoints()));
        }
    }

    /** One forecast for each step after the last observation, up to the horizon. */
    private List<Forecast> ahead(Forecaster forecaster, Series series) {
        Model model = switch (forecaster.fit(series)) {
            case Model trained -> trained;
            case Fit.TooShort fit ->
                throw new BadInput("too little history: %s has %s of data, and a forecast needs %s; %s is missing"
                        .formatted(
                                file,
                                Durations.format(fit.observed()),
                                Durations.format(fit.needed()),
                                Durations.format(fit.missing())));
        };
        long steps = Math.ceilDiv(horizon.toMillis(), series.step().toMillis());
        if (steps > MAX_ROWS) {
            throw new BadInput("--horizon is " + steps + " steps of " + Durations.format(series.step())
                    + ", and the limit is " + MAX_ROWS);
        }
        model.changePoint().ifPresent(time -> note("the history before the change at " + time + " is not used"));
        Outlook outlook = model.given(series);
        return IntStream.range(series.size(), series.size() + (int) steps)
                .mapToObj(i -> inMode(outlook.at(series.time(i))))
                .toList();
    }

    private List<Forecast> tested(Forecaster forecaster, Series series, Duration span) {
        Backtest result = Backtest.of(forecaster, series, horizon, span);
        note(String.format(
                Locale.ROOT,
                "%d points; WAPE %.4f; upper covers %.1f%%",
                result.points().size(),
                result.wape(each -> inMode(each).value()),
                100 * result.coverage(each -> inMode(each).upper())));
        return result.points().stream().map(point -> inMode(point.forecast())).toList();
    }

    private Forecast inMode(Forecast forecast) {
        return mode == Mode.ADJUST ? forecast : forecast.profileAlone();
    }

    private void printScores(PrintWriter to, ChangePoints detector) {
        print(
                to,
                "timestamp,score",
                detector.scores().stream()
                        .map(score -> String.format(Locale.ROOT, "%s,%.3f", score.time(), score.value())));
        List<Instant> changes = detector.all();
        changes.forEach(time -> note("change point at " + time));
        if (changes.isEmpty()) {
            note("no change point: no score over the threshold belongs to a change that lasted");
        }
    }

    private void save(Path path, String svg) {
        if (FlagChecks.sameFile(path, file)) {
            throw new BadInput("--plot would overwrite the input, " + file);
        }
        try {
            Files.writeString(path, svg);
        } catch (IOException e) {
            throw new BadInput(
                    "--plot: " + path + " cannot be written; check that its folder exists and is writable", e);
        }
    }

    private void note(String text) {
        spec.commandLine().getErr().println(text);
    }

    private static void print(PrintWriter to, String header, Stream<String> rows) {
        Stream.concat(Stream.of(header), rows).forEach(row -> to.print(row + "\n"));
        to.flush();
    }

    private static String exact(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private static String numbers(double... values) {
        return Arrays.stream(values)
                .mapToObj(value -> ","
                        + BigDecimal.valueOf(value)
                                .round(DIGITS)
                                .stripTrailingZeros()
                                .toPlainString())
                .collect(Collectors.joining());
    }
}
