package dev.trimtab.platform.reporting.explain;

import com.google.common.collect.Streams;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks from the journal and the history what bears on one object. */
public record Explainer(Journal journal, DecisionHistory history, ClusterView view) {
    static final int MOST_OF_A_PERIOD = 1_000;

    private static final int USUAL_NOTABLE = 20;
    private static final int USUAL_ROUTINE = 10;
    private static final Duration AFTERWARDS = Duration.ofMinutes(30);
    private static final int MOST_AFTERWARDS = 3;

    /** The objects whose Decisions bear on the one that is asked about. */
    private record Circle(Ref.Id asked, Set<Ref.Id> self, Set<Ref.Id> below) implements Predicate<DecisionJson> {
        @Override
        public boolean test(DecisionJson decision) {
            Ref.Id subject = decision.subject().id();
            Set<Ref.Id> named = isPod(asked) && isPod(subject) ? Set.of(asked) : self;
            return isAmong(subject, self)
                    || below.contains(subject)
                    || decision.related().stream().anyMatch(other -> isAmong(other.id(), named));
        }

        Predicate<String> text() {
            List<String> names = Stream.concat(self.stream(), below.stream().filter(id -> !isPod(id)))
                    .map(id -> Json.tree(id.key().name()).toString())
                    .distinct()
                    .toList();
            return line -> names.stream().anyMatch(line::contains);
        }
    }

    /** Newest first. The answers that stood at the end of the period have sequence number 0. */
    public List<DecisionJson> explain(Ref.Id id, Period period, Instant now) {
        List<Decision> answers = journal.latest();
        Circle circle = circleOf(id, answers);
        List<DecisionJson> past = past(circle, period.start(now), period.end(), period.at() == null);
        List<DecisionJson> standing = period.at() == null ? current(circle, answers) : lastAnswers(past, id);
        List<DecisionJson> chain = new Causes(history).through(past);
        Set<String> shown = Stream.concat(standing.stream(), chain.stream())
                .map(DecisionJson::identity)
                .collect(Collectors.toSet());
        List<DecisionJson> earlier = past.stream()
                .filter(decision -> !shown.contains(decision.identity()))
                .toList();
        AtomicInteger sequence = new AtomicInteger();
        return Streams.concat(
                        standing.stream(),
                        IntStream.range(0, chain.size())
                                .mapToObj(link -> chain.get(link).numbered(sequence.incrementAndGet(), link + 1)),
                        Stream.concat(
                                        afterwards(circle, period),
                                        period.since() == null ? few(earlier) : earlier.stream())
                                .map(decision -> decision.numbered(sequence.incrementAndGet(), 0)))
                .sorted(Comparator.comparing(DecisionJson::instant).reversed())
                .toList();
    }

    /** Whether any Decision that is kept names the object. */
    public boolean remembers(Ref.Id id) {
        return !past(new Circle(id, Set.of(id), Set.of()), Instant.MIN, Instant.MAX, true)
                .isEmpty();
    }

    private List<DecisionJson> current(Circle circle, List<Decision> answers) {
        List<DecisionJson> own = answers.reversed().stream()
                .filter(decision -> mayBear(decision, circle))
                .map(decision -> DecisionJson.of(0, decision))
                .filter(circle)
                .toList();
        Set<String> involved = own.stream().map(DecisionJson::scaler).collect(Collectors.toSet());
        return Stream.concat(
                        own.stream(),
                        answers.stream()
                                .filter(decision -> holdsUp(decision)
                                        && (involved.isEmpty()
                                                || involved.contains(
                                                        decision.scaler().label())))
                                .map(decision -> DecisionJson.of(0, decision)))
                .distinct()
                .toList();
    }

    /** The journal adds what the history leaves out, such as the fourth of many pods that are alike. */
    private List<DecisionJson> past(Circle circle, Instant from, Instant to, boolean withJournal) {
        String namespace = circle.asked().key().namespace();
        Map<String, DecisionJson> found = new HashMap<>();
        for (boolean notable : List.of(true, false)) {
            history.find(new DecisionHistory.Search(
                            other -> namespace.isEmpty() || other.isEmpty() || other.equals(namespace),
                            from,
                            to,
                            circle.text(),
                            circle.and(decision -> decision.notable() == notable),
                            MOST_OF_A_PERIOD / 2))
                    .forEach(decision -> found.put(decision.identity(), decision));
        }
        if (withJournal && isPod(circle.asked())) {
            journal.after(0).stream()
                    .map(Journal.Entry::decision)
                    .filter(decision -> decision.subject().id().equals(circle.asked())
                            && !decision.time().isBefore(from))
                    .map(decision -> DecisionJson.of(0, decision))
                    .forEach(decision -> found.putIfAbsent(decision.identity(), decision));
        }
        return found.values().stream()
                .sorted(Comparator.comparing(DecisionJson::instant).reversed())
                .toList();
    }

    /** Of each question, the last answer. Those about other pods are left among the earlier ones, since such pods may have gone. */
    private static List<DecisionJson> lastAnswers(List<DecisionJson> newestFirst, Ref.Id asked) {
        Set<String> questions = new HashSet<>();
        return newestFirst.stream()
                .filter(decision -> !isPod(decision.subject().id())
                        || decision.subject().id().equals(asked))
                .filter(decision -> questions.add(decision.scaler() + decision.subject() + decision.topic()))
                // The history does not say when a side question ceased to arise.
                .filter(decision -> !decision.warning() || decision.topic().isEmpty())
                .toList();
    }

    /** People remember a time only roughly. */
    private Stream<DecisionJson> afterwards(Circle circle, Period period) {
        return period.at() == null
                ? Stream.empty()
                : past(circle, period.end().plusNanos(1), period.end().plus(AFTERWARDS), false).reversed().stream()
                        .filter(DecisionJson::notable)
                        .limit(MOST_AFTERWARDS);
    }

    private static Stream<DecisionJson> few(List<DecisionJson> newestFirst) {
        return Stream.concat(
                newestFirst.stream().filter(DecisionJson::notable).limit(USUAL_NOTABLE),
                newestFirst.stream().filter(decision -> !decision.notable()).limit(USUAL_ROUTINE));
    }

    /** A scaler that waits or stands down decides nothing, and that is the explanation. */
    private static boolean holdsUp(Decision decision) {
        return decision.subject().equals(Decision.wholeScaler(decision.scaler()))
                && decision.reason() instanceof CommonReason reason
                && reason != CommonReason.RUNNING;
    }

    /** A quick test, which saves converting every answer of a large cluster. */
    private static boolean mayBear(Decision decision, Circle circle) {
        return circle.below().contains(decision.subject().id())
                || isAmong(decision.subject().id(), circle.self())
                || decision.related().stream().anyMatch(other -> isAmong(other.id(), circle.self()));
    }

    /** A pod's answer includes what was decided for its workload; a workload's, its pods' and its scalers'. */
    private Circle circleOf(Ref.Id id, List<Decision> answers) {
        Set<Ref.Id> self = new HashSet<>(Set.of(id));
        if (isPod(id)) {
            view.pods().get(id.key()).ifPresent(pod -> view.ownersOf(pod).forEach(owner -> self.add(owner.id())));
        }
        Set<Ref.Id> below = new HashSet<>();
        view.podsOf(id).forEach(pod -> below.add(pod.ref().id()));
        answers.stream()
                .filter(decision -> !decision.subject().group().isEmpty()
                        && decision.related().stream()
                                .anyMatch(other -> isAmong(other.id(), self) && !isPod(other.id())))
                .forEach(decision -> below.add(decision.subject().id()));
        return new Circle(id, self, below);
    }

    private static boolean isPod(Ref.Id id) {
        return id.kind().equals("Pod");
    }

    private static boolean isAmong(Ref.Id id, Set<Ref.Id> ids) {
        return ids.stream()
                .anyMatch(other -> other.key().equals(id.key()) && other.kind().equalsIgnoreCase(id.kind()));
    }
}
