package dev.trimtab.platform.reporting;

import com.google.common.collect.EvictingQueue;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Broadcast;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the latest answer to each question, and a feed of recent Decisions. Both are bounded. A decision to do nothing
 * enters the feed only when its reason changes; in between, its numbers are kept current.
 */
public final class Journal {
    static final int FEED_SIZE = 5_000;
    static final int SUBJECTS = 50_000;

    /** Events expire after an hour, so a hold that lasts is announced again. */
    private static final Duration REMINDER = Duration.ofMinutes(30);

    /** An item of the feed. Sequence numbers start at 1 and rise. */
    public record Entry(long sequence, Decision decision) {}

    /** Most passes repeat an answer. Then only its time changes, and the pass's own Decision dies young. */
    private static final class Answer {
        private Decision decision;
        private Instant time;
        private Instant announced;
        private String announcedMessage;

        Answer(Decision first) {
            decision = first;
            time = first.time();
            announced = first.time();
            announcedMessage = first.message();
        }

        Decision latest() {
            return time.equals(decision.time()) ? decision : decision.at(time);
        }

        /** Returns whether it is to be announced. */
        boolean follow(Decision next, boolean changed) {
            boolean newCause =
                    next.notice() == Decision.Notice.WARNING && !next.message().equals(announcedMessage);
            boolean announce = changed || newCause || next.time().isAfter(announced.plus(REMINDER));
            if (changed || !next.at(decision.time()).equals(decision)) {
                decision = next;
            }
            time = next.time();
            if (announce) {
                announced = time;
                announcedMessage = decision.message();
            }
            return announce;
        }

        boolean isTo(Scaler scaler, String topic) {
            return decision.scaler() == scaler && decision.topic().equals(topic);
        }
    }

    private final Set<Scaler> observed;
    private final EvictingQueue<Entry> feed = EvictingQueue.create(FEED_SIZE);
    private final SequencedMap<Ref.Id, List<Answer>> latest = new LinkedHashMap<>();
    private final Broadcast<Decision> changes = new Broadcast<>();
    private final Broadcast<Decision> notices = new Broadcast<>();
    private long sequence;

    /** An observed scaler's actions never take effect and so come up again and again. They say "would", and are treated like holds. */
    public Journal(Set<Scaler> observed) {
        this.observed = observed;
    }

    public boolean observing(Scaler scaler) {
        return observed.contains(scaler);
    }

    public void record(Collection<Decision> decisions) {
        decisions.forEach(this::record);
    }

    public void record(Decision made) {
        Decision decision = observing(made.scaler()) ? made.unperformed() : made;
        boolean changed;
        boolean announce;
        synchronized (this) {
            List<Answer> answers = latest.computeIfAbsent(decision.subject().id(), _ -> new ArrayList<>(1));
            Answer last = takeAnswer(answers, decision);
            changed = last == null || !repeats(decision, last.decision);
            announce = last == null || last.follow(decision, changed);
            answers.add(last == null ? new Answer(decision) : last);
            latest.putLast(decision.subject().id(), answers);
            if (latest.size() > SUBJECTS) {
                latest.pollFirstEntry();
            }
            if (changed) {
                feed.add(new Entry(++sequence, decision));
            }
        }
        if (changed) {
            changes.send(decision);
        }
        if (announce && decision.notice() != Decision.Notice.NONE && !observing(decision.scaler())) {
            notices.send(decision);
        }
    }

    /** For something that has happened and answers no question. It enters the feed alone. */
    public void note(Decision decision) {
        synchronized (this) {
            feed.add(new Entry(++sequence, decision));
        }
        changes.send(decision);
    }

    /** Drops the current answers about an object that has gone. The feed keeps its history. */
    public synchronized void forget(Ref.Id subject) {
        latest.remove(subject);
    }

    /** Drops one current answer, when its question no longer arises. */
    public synchronized void forget(Scaler scaler, Ref.Id subject, String topic) {
        List<Answer> answers = latest.get(subject);
        if (answers != null) {
            answers.removeIf(answer -> answer.isTo(scaler, topic));
        }
    }

    /** The feed after a sequence number, oldest first. */
    public synchronized List<Entry> after(long seen) {
        return feed.stream().filter(entry -> entry.sequence() > seen).toList();
    }

    /** The latest answer to every question. */
    public synchronized List<Decision> latest() {
        return latest.values().stream()
                .flatMap(List::stream)
                .map(Answer::latest)
                .toList();
    }

    public synchronized List<Decision> latest(Ref.Id subject) {
        return latest.getOrDefault(subject, List.of()).stream()
                .map(Answer::latest)
                .toList();
    }

    /** Whether one of the latest answers about a subject has this reason. */
    public synchronized boolean stands(Ref.Id subject, Reason reason) {
        return latest.getOrDefault(subject, List.of()).stream()
                .anyMatch(answer -> answer.decision.reason().equals(reason));
    }

    public void onChange(Consumer<Decision> listener) {
        changes.listen(listener);
    }

    /** Calls the listener for each Decision that is due as a Kubernetes Event. */
    public void onNotice(Consumer<Decision> listener) {
        notices.listen(listener);
    }

    /** Removes and returns the answer to the same question. */
    private static @Nullable Answer takeAnswer(List<Answer> answers, Decision next) {
        for (int at = 0; at < answers.size(); at++) {
            if (answers.get(at).isTo(next.scaler(), next.topic())) {
                return answers.remove(at);
            }
        }
        return null;
    }

    private boolean repeats(Decision decision, Decision last) {
        return (observing(decision.scaler()) || decision.action() == Action.HOLD)
                && decision.action() == last.action()
                && decision.reason().equals(last.reason())
                && decision.subject().uid().equals(last.subject().uid());
    }
}
