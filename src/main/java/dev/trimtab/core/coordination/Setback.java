package dev.trimtab.core.coordination;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * An expectation that failed, and the pause that follows from it.
 *
 * @param happened a clause
 * @param failures how often in a row
 * @param circumstances the latest under which it failed. Going back and forth between them is no change
 */
public record Setback(
        Expectation expectation, String happened, int failures, List<String> circumstances, Instant until) {
    /** A clause for whoever is held back by it. */
    public String describe() {
        return "expected " + expectation.outcome() + ", but " + happened;
    }

    Decision decision(Instant now) {
        return Decision.of(
                        now,
                        expectation.attempt().kind().scaler,
                        expectation.subject(),
                        Action.CHECK,
                        CommonReason.EXPECTATION_FAILED,
                        "Expected " + expectation.outcome() + ", but " + happened + ". It is not tried again for "
                                + Durations.format(Duration.between(now, until))
                                + ", unless something relevant changes")
                .with("expected", expectation.outcome())
                .with("happened", happened)
                .with("failures", failures)
                .with("pausedUntil", until)
                .onTopic("outcome")
                .asWarning();
    }
}
