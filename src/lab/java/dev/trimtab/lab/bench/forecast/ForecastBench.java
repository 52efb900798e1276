package dev.trimtab.lab.bench.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.bench.Traces;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.forecast.Model;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.forecast.TraceScore;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.input.SeriesCsv;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Times the forecaster, or scores it on a folder of traces. */
public final class ForecastBench {
    private static final int RUNS = 40;
    private static final Duration TEST_SPAN = Duration.ofDays(4);
    private static final List<Duration> HORIZONS = List.of(Duration.ofMinutes(10), Duration.ofHours(1));

    private ForecastBench() {}

    public static void speed(PrintWriter out) {
        Series week = week(Duration.ofMinutes(5), 1);
        Series shifted = week(Duration.ofMinutes(5), 2);
        Series minutes = week(Duration.ofMinutes(1), 1);
        Model model = (Model) Forecaster.DEFAULT.fit(week);
        time(out, "fit, a week of 5-minute points", () -> Forecaster.DEFAULT.fit(week));
        time(out, "fit, the same with a level shift", () -> Forecaster.DEFAULT.fit(shifted));
        time(out, "fit, a week of 1-minute points", () -> Forecaster.DEFAULT.fit(minutes));
        time(
                out,
                "highest forecast in the next 10 minutes",
                () -> model.given(week).highest(week.end(), HORIZONS.getFirst()));
    }

    /** A noisy daily cycle, multiplied by the shift from Thursday on. */
    private static Series week(Duration step, double shift) {
        Random random = new Random(1);
        int day = (int) Duration.ofDays(1).dividedBy(step);
        double[] values = new double[7 * day];
        Arrays.setAll(
                values,
                i -> (100 - 50 * Math.cos(2 * Math.PI * i / day) + 5 * random.nextGaussian())
                        * (i < 3 * day ? 1 : shift));
        return Series.of(Instant.parse("2025-01-06T00:00:00Z"), step, values);
    }

    /** The first half of the runs warms the compiler. */
    private static void time(PrintWriter out, String what, Runnable work) {
        double[] millis = new double[2 * RUNS];
        for (int run = 0; run < millis.length; run++) {
            long began = System.nanoTime();
            work.run();
            millis[run] = (System.nanoTime() - began) / 1e6;
        }
        Arrays.sort(millis, RUNS, millis.length);
        out.format(Locale.ROOT, "%-42s median %6.1f ms   best %6.1f ms%n", what, millis[RUNS + RUNS / 2], millis[RUNS]);
    }

    /** Against the last value, and against Prophet where the folder has a {@code baselines.json}. */
    public static void score(PrintWriter out, Path folder, CsvOptions csv) throws IOException {
        Map<String, Series> all = Traces.read(folder, file -> SeriesCsv.read(file, csv, null));
        Path baselinesFile = folder.resolve("baselines.json");
        JsonNode baselines = Files.exists(baselinesFile) ? Json.MAPPER.readTree(baselinesFile.toFile()) : Json.object();
        out.format(
                "%-24s %7s %8s %13s %17s %13s%n",
                "TRACE", "HORIZON", "WAPE", "/ LAST VALUE", "/ PROPHET ADJUST", "UPPER COVERS");
        for (Duration horizon : HORIZONS) {
            String name = horizon.toMinutes() + "m";
            double logLastValue = 0;
            double logProphet = 0;
            for (Map.Entry<String, Series> trace : all.entrySet()) {
                TraceScore score = TraceScore.of(Forecaster.DEFAULT, trace.getValue(), horizon, TEST_SPAN);
                double toLastValue = score.error() / score.lastValueError();
                double toProphet = score.error()
                        / baselines
                                .path(trace.getKey())
                                .at("/horizons/" + name + "/prophet_adjust/wape")
                                .asDouble(Double.NaN);
                logLastValue += Math.log(toLastValue) / all.size();
                logProphet += Math.log(toProphet) / all.size();
                out.format(
                        Locale.ROOT,
                        "%-24s %7s %8.4f %13s %17s %12.1f%%%n",
                        trace.getKey(),
                        name,
                        score.error(),
                        ratio(toLastValue),
                        ratio(toProphet),
                        100 * score.coverage());
            }
            out.format(
                    "%-24s %7s %8s %13s %17s%n",
                    "geometric mean", name, "", ratio(Math.exp(logLastValue)), ratio(Math.exp(logProphet)));
        }
    }

    private static String ratio(double ratio) {
        return Double.isFinite(ratio) ? String.format(Locale.ROOT, "%.3f", ratio) : "-";
    }
}
