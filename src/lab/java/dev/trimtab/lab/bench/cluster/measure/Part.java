package dev.trimtab.lab.bench.cluster.measure;

import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The parts of the benchmark, in the order in which they run. Upstream's programs take the first four, and the burst. */
public enum Part {
    STEADY,
    WEBHOOK,
    REACTION,
    RELIST,
    HORIZONTAL,
    CHURN,
    BURST,
    NANNY;

    /** Runs this part against a controller. The span is that of the parts that need a whole number of minutes. */
    public void measure(Contender trial, Duration span) {
        switch (this) {
            case STEADY -> Steady.measure(trial, span);
            case WEBHOOK -> {
                WebhookProbe probe = new WebhookProbe(trial)
                        .warmedUp(Collections.min(List.of(span, Duration.ofSeconds(10))))
                        .during(() -> Contender.pause(Duration.ofSeconds(15)));
                trial.put(Figure.WEBHOOK_MEDIAN, probe.median());
                trial.put(Figure.WEBHOOK, probe.percentile99());
            }
            case REACTION -> Reaction.measure(trial);
            case RELIST -> Relist.measure(trial);
            case HORIZONTAL -> Horizontal.measure(trial, Kind.HORIZONTAL_SCALER, Account.TRIMTAB);
            case CHURN -> Churn.measure(trial, Collections.min(List.of(span, Duration.ofMinutes(1))));
            case BURST -> Burst.measure(trial);
            case NANNY -> throw new IllegalArgumentException("the sidecar is a program of its own");
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
