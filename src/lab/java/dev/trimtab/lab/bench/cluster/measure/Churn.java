package dev.trimtab.lab.bench.cluster.measure;

import com.google.common.util.concurrent.RateLimiter;
import dev.trimtab.lab.bench.cluster.load.Parallel;
import dev.trimtab.lab.bench.cluster.load.Population;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Pods are replaced at a rate of 100 events a second: first alone, for the cost of an event, and then under the probe. */
final class Churn {
    private static final int EVENTS_A_SECOND = 100;

    /** A prime, so that one workload after another loses a pod. */
    private static final int STRIDE = 7_919;

    private Churn() {}

    static void measure(Contender trial, Duration span) {
        int replacements = (int) span.toSeconds() * EVENTS_A_SECOND / Population.EVENTS_A_REPLACEMENT;
        int events = replacements * Population.EVENTS_A_REPLACEMENT;
        trial.processes().forgetPeak();
        Duration cpu = trial.processes().cpu();
        double seconds = replace(trial, replacements);
        double spent = Contender.seconds(trial.processes().cpu().minus(cpu));
        trial.put(Figure.CHURN_RATE, events / seconds);
        // Where the steady part was still catching up, the difference says nothing.
        Optional.ofNullable(trial.figures().get(Figure.STEADY_CPU))
                .map(steady -> 1000 * (spent - steady * seconds / 60) / events)
                .filter(millis -> millis > 0)
                .ifPresent(millis -> trial.put(Figure.EVENT_CPU, millis));
        trial.put(
                Figure.CHURN_WEBHOOK,
                new WebhookProbe(trial)
                        .during(() -> replace(trial, replacements / 3))
                        .percentile99());
        trial.put(Figure.CHURN_MEMORY, trial.processes().peakMemory());
    }

    /** Returns the seconds that it took. */
    private static double replace(Contender trial, int replacements) {
        RateLimiter pace = RateLimiter.create((double) EVENTS_A_SECOND / Population.EVENTS_A_REPLACEMENT);
        Instant start = Instant.now();
        Parallel.each(replacements, number -> {
            pace.acquire();
            trial.population().replace(number * STRIDE % trial.population().pods());
        });
        return Contender.seconds(Duration.between(start, Instant.now()));
    }
}
