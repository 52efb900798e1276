package dev.trimtab.platform.reporting.history;

import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.platform.reporting.DecisionJson;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Says which of the journal's changes are worth keeping, and in what form. Only {@link #inherit} is thread-safe. */
final class KeptDecisions {
    private static final int LONGEST_MESSAGE = 600;
    private static final int LONGEST_FACT = 240;
    private static final int MOST_FACTS = 24;
    private static final int MOST_RELATED = 6;
    private static final int PODS_ALIKE = 3;
    private static final Duration BETWEEN_NUMBERS = Duration.ofHours(1);
    private static final Set<String> NUMBERS = Set.of(Action.RECOMMEND.label(), Action.FORECAST.label());
    private static final Set<String> DISRUPTIONS = Set.of(Action.EVICT.label(), Action.RESIZE.label());

    /**
     * The last that was kept of one question.
     *
     * @param echoes whether a hold for the same reason would only repeat it, as after a restart or an action
     */
    private record Last(int reason, long second, boolean echoes) {}

    private final ClusterView view;
    private final Map<Long, Last> byQuestion = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(50_000)
            .<Long, Last>build()
            .asMap();
    private final Multiset<String> podsThisPeriod = HashMultiset.create();

    KeptDecisions(ClusterView view) {
        this.view = view;
    }

    void newPeriod() {
        podsThisPeriod.clear();
    }

    /** Takes note of what an earlier leader kept, in any order. */
    void inherit(DecisionJson stored) {
        if (!isPod(stored.subject())) {
            byQuestion.merge(
                    question(stored),
                    new Last(stored.reason().hashCode(), stored.instant().getEpochSecond(), true),
                    BinaryOperator.maxBy(Comparator.comparingLong(Last::second)));
        }
    }

    /** A Decision about a pod also names its workload, since the pod will go. */
    Optional<DecisionJson> of(Decision decision) {
        DecisionJson whole = DecisionJson.of(0, decision);
        if (!isPod(whole.subject())) {
            return isNew(whole, decision.time().getEpochSecond())
                    ? Optional.of(shortened(whole, Optional.empty()))
                    : Optional.empty();
        }
        Optional<DecisionJson.Subject> workload = view.pods()
                .get(decision.subject().key())
                .flatMap(view::workloadOf)
                .map(owner -> DecisionJson.Subject.of(owner.id()));
        String likeness = whole.subject().namespace()
                + workload
                + whole.reason()
                + whole.facts().get("group");
        return DISRUPTIONS.contains(whole.action()) || podsThisPeriod.add(likeness, 1) < PODS_ALIKE
                ? Optional.of(shortened(whole, workload))
                : Optional.empty();
    }

    private boolean isNew(DecisionJson decision, long second) {
        boolean hold = decision.action().equals(Action.HOLD.label());
        int reason = decision.reason().hashCode();
        Last last = byQuestion.get(question(decision));
        boolean repeats = last != null
                && last.reason() == reason
                && (hold
                        ? last.echoes()
                        : NUMBERS.contains(decision.action())
                                && !decision.reason().equals("OutOfMemory")
                                && second < last.second() + BETWEEN_NUMBERS.toSeconds());
        byQuestion.put(question(decision), new Last(reason, last != null && repeats ? last.second() : second, !hold));
        return !repeats;
    }

    private static long question(DecisionJson decision) {
        return Hashing.farmHashFingerprint64()
                .hashUnencodedChars(decision.scaler() + decision.subject() + " " + decision.topic())
                .asLong();
    }

    private static boolean isPod(DecisionJson.Subject subject) {
        return subject.kind().equals("Pod");
    }

    private static DecisionJson shortened(DecisionJson whole, Optional<DecisionJson.Subject> workload) {
        Map<String, String> facts = new LinkedHashMap<>();
        Iterables.limit(whole.facts().entrySet(), MOST_FACTS)
                .forEach(fact -> facts.put(
                        Ascii.truncate(fact.getKey(), LONGEST_FACT, "..."),
                        Ascii.truncate(fact.getValue(), LONGEST_FACT, "...")));
        return new DecisionJson(
                0,
                whole.time(),
                whole.scaler(),
                whole.action(),
                whole.reason(),
                Ascii.truncate(whole.message(), LONGEST_MESSAGE, "..."),
                whole.subject(),
                facts,
                null,
                Stream.concat(workload.stream(), whole.related().stream())
                        .distinct()
                        .limit(MOST_RELATED)
                        .toList(),
                whole.warning(),
                whole.topic(),
                0);
    }
}
