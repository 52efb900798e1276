package dev.trimtab.tools.simulation.scenario;

import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The span that is simulated.
 *
 * @param warmup simulated before the start, and left out of the result
 * @param history how far before the warm-up a forecaster can read the load
 */
public record Timeline(Instant start, Duration duration, Duration step, Duration warmup, Duration history) {
    private static final Duration LONGEST = Duration.ofDays(90);
    private static final Duration LONGEST_STEP = Duration.ofMinutes(5);
    private static final int MOST_STEPS = 200_000;
    /** A Monday, so that offsets within a week read naturally. */
    private static final Instant USUAL_START = Instant.parse("2026-01-05T00:00:00Z");

    static Timeline read(ScenarioField root) {
        Timeline time = new Timeline(
                root.at("start")
                        .optional()
                        .map(field -> field.as(Instant::parse))
                        .orElse(USUAL_START),
                root.at("duration").duration(),
                root.at("step").duration(Duration.ofMinutes(1)),
                root.at("warmup").duration(Duration.ZERO),
                root.at("history").duration(Duration.ofDays(7)));
        root.at("start")
                .check(
                        time.start.toString().matches("2\\d{3}-[^.]*"),
                        "must be a whole second of the years 2000 to 2999");
        root.at("step")
                .check(
                        time.step.toNanosPart() == 0
                                && time.step.isPositive()
                                && time.step.compareTo(LONGEST_STEP) <= 0,
                        "must be whole seconds from 1s to 5m");
        Duration whole = time.warmup.plus(time.duration);
        root.at("duration")
                .check(
                        time.duration.isPositive() && whole.compareTo(LONGEST) <= 0,
                        "must be above 0, and with the warmup at most 90d");
        root.at("duration")
                .check(
                        whole.dividedBy(time.step) <= MOST_STEPS,
                        "takes more than " + MOST_STEPS + " steps; shorten it, or lengthen step");
        for (String name : List.of("duration", "warmup")) {
            root.at(name)
                    .check(
                            root.at(name).duration(Duration.ZERO).toNanos() % time.step.toNanos() == 0,
                            "must be a multiple of step, which is " + Durations.format(time.step));
        }
        return time;
    }

    public Instant firstStep() {
        return start.minus(warmup);
    }

    public Instant end() {
        return start.plus(duration);
    }
}
