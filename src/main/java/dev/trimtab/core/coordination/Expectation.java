package dev.trimtab.core.coordination;

import com.google.common.primitives.Ints;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * What an action is meant to bring about, and by when.
 *
 * @param subject the object that hears of a failure
 * @param outcome completes "Expected ..."
 * @param circumstances whatever would make it worth another try if it changed
 * @param notes what its judge must remember, also as another leader
 */
public record Expectation(
        Attempt attempt,
        Ref subject,
        String outcome,
        String circumstances,
        List<String> notes,
        Instant since,
        Instant deadline) {
    public boolean overdue(Instant now) {
        return !deadline.isAfter(now);
    }

    public Expectation dueAt(Instant later) {
        return new Expectation(attempt, subject, outcome, circumstances, notes, since, later);
    }

    /** A note that is a count. One that has been garbled in storage is 0. */
    public int count(int note) {
        return Objects.requireNonNullElse(Ints.tryParse(note(note)), 0);
    }

    public String note(int index) {
        return index < notes.size() ? notes.get(index) : "";
    }
}
