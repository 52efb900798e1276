package dev.trimtab.platform.reporting;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Decision as {@code /api/decisions} and {@code explain -o json} give it. Times are RFC 3339. */
@RegisterForReflection
public record DecisionJson(
        long sequence,
        String time,
        String scaler,
        String action,
        String reason,
        String message,
        Subject subject,
        Map<String, String> facts,
        @Nullable String nextChange,
        List<Subject> related,
        boolean warning) {

    /** The namespace of a cluster-wide object is empty. */
    @RegisterForReflection
    public record Subject(String kind, String namespace, String name) {
        static Subject of(Ref ref) {
            return new Subject(ref.kind(), ref.key().namespace(), ref.key().name());
        }

        @Override
        public String toString() {
            return new Ref.Id(kind, new Key(namespace, name)).toString();
        }
    }

    /** The sequence number is its place in the feed, or 0 for a current answer. */
    public static DecisionJson of(long sequence, Decision decision) {
        Instant next = decision.nextChange();
        return new DecisionJson(
                sequence,
                decision.time().toString(),
                decision.scaler().label(),
                decision.action().label(),
                decision.reason().code(),
                decision.message(),
                Subject.of(decision.subject()),
                decision.facts(),
                next == null ? null : next.toString(),
                decision.related().stream().map(Subject::of).toList(),
                decision.notice() == Decision.Notice.WARNING);
    }
}
