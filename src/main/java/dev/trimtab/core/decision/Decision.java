package dev.trimtab.core.decision;

import com.google.common.base.Ascii;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One outcome of a policy.
 *
 * @param message one sentence that someone on call can read
 * @param facts the numbers behind it, in the order given
 * @param nextChange when it could change without any event, such as the end of a cool-down
 * @param topic tells apart the questions that one scaler answers about one subject
 * @param related objects whose explanation includes this, such as a scaler's target or a blocking pod
 */
public record Decision(
        Instant time,
        Scaler scaler,
        Ref subject,
        Action action,
        Reason reason,
        String message,
        Map<String, String> facts,
        @Nullable Instant nextChange,
        String topic,
        List<Ref> related,
        Notice notice) {

    /** A message may quote what a tenant or a server wrote, and thousands of Decisions are kept. */
    private static final int LONGEST_MESSAGE = 2_000;

    public Decision {
        message = Ascii.truncate(message, LONGEST_MESSAGE, "...");
        facts = Facts.copyOf(facts);
    }

    /** Whether, and as which type, it becomes a Kubernetes Event on its subject. */
    public enum Notice {
        NONE,
        NORMAL,
        WARNING
    }

    public static Decision of(Instant time, Scaler scaler, Ref subject, Action action, Reason reason, String message) {
        return new Decision(time, scaler, subject, action, reason, message, Map.of(), null, "", List.of(), Notice.NONE);
    }

    public static Decision hold(Instant time, Scaler scaler, Ref subject, Reason reason, String message) {
        return of(time, scaler, subject, Action.HOLD, reason, message);
    }

    public Decision with(String fact, Object value) {
        Facts more = Facts.copyOf(facts).with(fact, Ascii.truncate(value.toString(), LONGEST_MESSAGE, "..."));
        return new Decision(time, scaler, subject, action, reason, message, more, nextChange, topic, related, notice);
    }

    public Decision at(Instant newTime) {
        return new Decision(
                newTime, scaler, subject, action, reason, message, facts, nextChange, topic, related, notice);
    }

    public Decision until(@Nullable Instant next) {
        return new Decision(time, scaler, subject, action, reason, message, facts, next, topic, related, notice);
    }

    public Decision onTopic(String newTopic) {
        return new Decision(
                time, scaler, subject, action, reason, message, facts, nextChange, newTopic, related, notice);
    }

    public Decision about(Ref other) {
        List<Ref> more = related.isEmpty()
                ? List.of(other)
                : Stream.concat(related.stream(), Stream.of(other)).toList();
        return new Decision(time, scaler, subject, action, reason, message, facts, nextChange, topic, more, notice);
    }

    public Decision asEvent() {
        return new Decision(
                time, scaler, subject, action, reason, message, facts, nextChange, topic, related, Notice.NORMAL);
    }

    public Decision asWarning() {
        return new Decision(
                time, scaler, subject, action, reason, message, facts, nextChange, topic, related, Notice.WARNING);
    }

    /** The same from a scaler that is only observed. Its sentence says that the action was not taken. */
    public Decision unperformed() {
        return saying(Conditional.of(action, message));
    }

    public Decision saying(String newMessage) {
        return new Decision(
                time, scaler, subject, action, reason, newMessage, facts, nextChange, topic, related, notice);
    }

    /** The subject of decisions about a scaler as a whole. It is no object of the cluster, so it gets no Events. */
    public static Ref wholeScaler(Scaler scaler) {
        return new Ref("", "Scaler", Key.clusterWide(scaler.label()), "");
    }

    /** The earliest time that any of these names. */
    public static Optional<Instant> nextChange(Collection<Decision> decisions) {
        return decisions.stream()
                .map(Decision::nextChange)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }
}
