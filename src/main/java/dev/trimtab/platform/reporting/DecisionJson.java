package dev.trimtab.platform.reporting;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Decision as {@code /api/decisions} and {@code explain -o json} give it, and as the history stores it. Times are RFC 3339.
 *
 * @param link its place in an explanation's chain of cause and effect, from 1; otherwise 0
 */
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
        boolean warning,
        String topic,
        int link) {

    private static final Set<String> ROUTINE = Stream.of(Action.HOLD, Action.RECOMMEND, Action.FORECAST, Action.ADMIT)
            .map(Action::label)
            .collect(Collectors.toSet());

    /** The namespace of a cluster-wide object is empty. */
    @RegisterForReflection
    public record Subject(String kind, String namespace, String name) {
        public static Subject of(Ref.Id id) {
            return new Subject(id.kind(), id.key().namespace(), id.key().name());
        }

        public Ref.Id id() {
            return new Ref.Id(kind, new Key(namespace, name));
        }

        @Override
        public String toString() {
            return id().toString();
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
                Subject.of(decision.subject().id()),
                decision.facts(),
                next == null ? null : next.toString(),
                decision.related().stream().map(other -> Subject.of(other.id())).toList(),
                decision.notice() == Decision.Notice.WARNING,
                decision.topic(),
                0);
    }

    public Instant instant() {
        return Instant.parse(time);
    }

    /** Whether it changed the cluster, or warns. The rest are the many small changes of a reason or a number. */
    public boolean notable() {
        return warning || !ROUTINE.contains(action);
    }

    /** Equal for two records of one Decision, though one may be shortened. */
    public String identity() {
        return String.join(" ", time, scaler, subject.toString(), topic, action, reason);
    }

    public DecisionJson numbered(long newSequence, int newLink) {
        return new DecisionJson(
                newSequence,
                time,
                scaler,
                action,
                reason,
                message,
                subject,
                facts,
                nextChange,
                related,
                warning,
                topic,
                newLink);
    }
}
