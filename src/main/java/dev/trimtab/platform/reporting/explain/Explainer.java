package dev.trimtab.platform.reporting.explain;

import com.google.common.collect.Sets;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.Journal;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks from the journal what bears on one object. */
public record Explainer(Journal journal, ClusterView view) {
    private static final int HISTORY = 30;

    /** The current answers and the recent history, newest first. */
    public List<DecisionJson> explain(Ref.Id id) {
        List<Decision> answers = journal.latest();
        Predicate<Decision> bears = bearsOn(id, answers);
        Set<Decision> current = Sets.newIdentityHashSet();
        answers.stream().filter(bears).forEach(current::add);
        Set<Scaler> involved = current.stream().map(Decision::scaler).collect(Collectors.toSet());
        answers.stream()
                .filter(decision -> holdsUp(decision) && (involved.isEmpty() || involved.contains(decision.scaler())))
                .forEach(current::add);
        Stream<Journal.Entry> history = journal.after(0).reversed().stream()
                .filter(entry -> bears.test(entry.decision()) && !current.contains(entry.decision()))
                .limit(HISTORY);
        return Stream.concat(
                        answers.reversed().stream()
                                .filter(current::contains)
                                .map(decision -> new Journal.Entry(0, decision)),
                        history)
                .sorted(Comparator.comparing(
                                (Journal.Entry entry) -> entry.decision().time())
                        .reversed())
                .map(entry -> DecisionJson.of(entry.sequence(), entry.decision()))
                .toList();
    }

    /** A scaler that waits or stands down decides nothing, and that is the explanation. */
    private static boolean holdsUp(Decision decision) {
        return decision.subject().equals(Decision.wholeScaler(decision.scaler()))
                && decision.reason() instanceof CommonReason reason
                && reason != CommonReason.RUNNING;
    }

    /** A pod's answer includes what was decided for its workload; a workload's, its pods' and its scalers'. */
    private Predicate<Decision> bearsOn(Ref.Id id, List<Decision> answers) {
        Set<Ref.Id> self = new HashSet<>(Set.of(id));
        boolean isPod = id.kind().equals("Pod");
        if (isPod) {
            view.pods().get(id.key()).ifPresent(pod -> view.ownersOf(pod).forEach(owner -> self.add(owner.id())));
        }
        Set<Ref.Id> subjects = new HashSet<>();
        view.podsOf(id).forEach(pod -> subjects.add(pod.ref().id()));
        answers.stream()
                .filter(decision -> isScalerObject(decision.subject())
                        && decision.related().stream().anyMatch(other -> isAmong(other, self) && !isPod(other)))
                .forEach(decision -> subjects.add(decision.subject().id()));
        return decision -> isAmong(decision.subject(), self)
                || subjects.contains(decision.subject().id())
                || decision.related().stream()
                        .anyMatch(other -> isAmong(other, isPod && isPod(decision.subject()) ? Set.of(id) : self));
    }

    private static boolean isScalerObject(Ref subject) {
        return !subject.group().isEmpty();
    }

    private static boolean isPod(Ref ref) {
        return ref.kind().equals("Pod");
    }

    private static boolean isAmong(Ref ref, Set<Ref.Id> ids) {
        return ids.stream()
                .anyMatch(id -> id.key().equals(ref.key()) && id.kind().equalsIgnoreCase(ref.kind()));
    }
}
