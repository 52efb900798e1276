package dev.trimtab.tools.simulation.scenario;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.tools.input.CsvOptions;
import dev.trimtab.tools.input.SeriesCsv;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Reads a load: a quantity, a formula, a CSV or a list of values. Times in it count from the scenario's start. */
record Curves(Timeline time, Path folder, CsvOptions csv, long seed) {
    private static final long LARGEST = 1L << 50;
    private static final int MOST_ENTRIES = 1_000;
    private static final Duration DAY = Duration.ofDays(1);
    private static final long NOISE_SECONDS = 300;

    Curve read(ScenarioField field) {
        if (!field.isMap()) {
            double constant = field.amount(LARGEST, 0);
            return _ -> constant;
        }
        return field.at("csv").given() ? recording(field) : field.at("values").given() ? listed(field) : formula(field);
    }

    /** The first value holds in the warm-up, and the last for ever. */
    private Curve listed(ScenarioField field) {
        field.only("values", "every", "scale");
        long every = field.at("every").duration().toSeconds();
        field.at("every").check(every > 0, "must be 1s or more");
        double scale = field.at("scale").amount(LARGEST, 1);
        double[] values = Splitter.on(CharMatcher.whitespace())
                .omitEmptyStrings()
                .splitToStream(field.at("values").text())
                .mapToDouble(text -> {
                    Double value = Doubles.tryParse(text);
                    if (value != null && value >= 0 && value * scale <= (double) LARGEST) {
                        return value * scale;
                    }
                    throw field.at("values")
                            .fault("'" + Ascii.truncate(text, 40, "...")
                                    + "' is not a number of 0 or more, or is too large");
                })
                .toArray();
        field.at("values").check(values.length > 0, "needs at least one number");
        long origin = second(Duration.ZERO);
        return second -> values[Math.clamp(Math.floorDiv(second - origin, every), 0, values.length - 1)];
    }

    private Curve formula(ScenarioField field) {
        field.only("base", "steps", "daily", "weekly", "rushes", "noise", "csv", "values");
        NavigableMap<Long, Double> levels =
                new TreeMap<>(Map.of(Long.MIN_VALUE, field.at("base").amount(LARGEST)));
        for (ScenarioField step : few(field.at("steps"))) {
            step.only("at", "base");
            levels.put(second(step.at("at").duration()), step.at("base").amount(LARGEST));
        }
        Curve daily = wave(field.at("daily"), DAY);
        Curve weekly = wave(field.at("weekly"), DAY.multipliedBy(7));
        List<Curve> rushes = few(field.at("rushes")).stream().map(this::rush).toList();
        double noise = field.at("noise").amount(1, 0);
        long salt = new SplittableRandom(seed * 31 + field.path().hashCode()).nextLong();
        return second -> {
            double level = levels.floorEntry(second).getValue() * daily.at(second) * weekly.at(second);
            for (Curve rush : rushes) {
                level += rush.at(second);
            }
            return noise == 0
                    ? level
                    : level
                            * (1
                                    + noise
                                            * new SplittableRandom(salt + Math.floorDiv(second, NOISE_SECONDS))
                                                    .nextDouble(-1, 1));
        };
    }

    private Curve wave(ScenarioField field, Duration period) {
        if (!field.given()) {
            return _ -> 1;
        }
        field.only("amplitude", "peak");
        double amplitude = field.at("amplitude").amount(1);
        long peak = second(field.at("peak").duration(period.dividedBy(2)));
        long length = period.toSeconds();
        // StrictMath gives the same bits on every machine.
        return second ->
                1 + amplitude * StrictMath.cos(2 * Math.PI * Math.floorMod(second - peak, length) / (double) length);
    }

    private Curve rush(ScenarioField field) {
        field.only("at", "for", "every", "add");
        long first = second(field.at("at").duration());
        long length = field.at("for").duration().toSeconds();
        long every = field.at("every").duration(Duration.ZERO).toSeconds();
        field.at("every").check(!field.at("every").given() || every > length, "must be longer than the rush");
        double extra = field.at("add").amount(LARGEST);
        return second -> {
            long since = every == 0 ? second - first : Math.floorMod(second - first, every);
            return since >= 0 && since < length ? extra : 0;
        };
    }

    private Curve recording(ScenarioField field) {
        field.only("csv", "column", "scale", "skip");
        String column = field.at("column").optional().map(ScenarioField::text).orElse(null);
        Series series = field.at("csv").as(name -> SeriesCsv.read(folder.resolve(name), csv, column));
        Duration skip = field.at("skip").duration(time.warmup());
        field.at("skip").check(skip.compareTo(time.warmup()) >= 0, "must be at least the warmup");
        Duration length = series.step().multipliedBy(series.size());
        Duration needed = skip.plus(time.duration());
        field.at("csv")
                .check(
                        length.compareTo(needed) >= 0,
                        "covers " + Durations.format(length) + ", and the scenario needs " + Durations.format(needed));
        double scale = field.at("scale").amount(LARGEST, 1);
        double[] values = series.values().clone();
        for (int i = 0; i < values.length; i++) {
            // A gap is a fault of the recording, not a time without load.
            values[i] = Double.isNaN(values[i]) ? values[i - 1] : values[i] * scale;
            if (values[i] < 0 || values[i] > (double) LARGEST) {
                throw field.at("csv").fault("the load at " + series.time(i) + " is negative or too large");
            }
        }
        long origin = second(skip.negated());
        long stepMillis = series.step().toMillis();
        return second -> second < origin
                ? Double.NaN
                : values[(int) Math.min(values.length - 1, (second - origin) * 1000 / stepMillis)];
    }

    private long second(Duration sinceStart) {
        return time.start().plus(sinceStart).getEpochSecond();
    }

    private static List<ScenarioField> few(ScenarioField list) {
        list.check(list.items().size() <= MOST_ENTRIES, "may have " + MOST_ENTRIES + " entries at most");
        return list.items();
    }
}
