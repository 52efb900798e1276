package dev.trimtab.core.coordination;

import dev.trimtab.core.model.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Notices when a value that we have written is put back, as by a GitOps tool or an add-on manager. */
public record Reverts(Outcomes outcomes, Attempt attempt) {
    /** Expects the new value to last for a while. */
    public void written(Ref subject, String from, String to, Duration lasts, Instant now) {
        outcomes.expect(new Expectation(
                attempt,
                subject,
                attempt.subject() + " to keep " + to,
                from + " to " + to,
                List.of(from),
                now,
                now.plus(lasts)));
    }

    /** Takes a value that was read after our write. */
    public void observe(String current, Instant now) {
        outcomes.open(attempt).ifPresent(expectation -> {
            if (expectation.note(0).equals(current) && now.isAfter(expectation.since())) {
                outcomes.failed(expectation, "something else has set it back to " + current, now);
            } else if (expectation.overdue(now)) {
                outcomes.met(attempt);
            }
        });
    }

    public Optional<Setback> holding(String from, String to, Instant now) {
        return outcomes.holding(attempt, from + " to " + to, now);
    }
}
