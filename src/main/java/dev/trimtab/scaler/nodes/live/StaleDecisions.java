package dev.trimtab.scaler.nodes.live;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.nodes.health.Health;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Takes the node scaler's current answers out of the journal when their question, or their subject, has gone. */
final class StaleDecisions {
    private record Question(Ref.Id subject, String topic) {}

    private final Journal journal;
    private final ClusterView view;
    private final Set<Ref.Id> subjects = ConcurrentHashMap.newKeySet();
    private Set<Question> asked = Set.of();

    StaleDecisions(Journal journal, ClusterView view) {
        this.journal = journal;
        this.view = view;
    }

    void note(Decision decision) {
        String kind = decision.subject().kind();
        if (kind.equals("Pod") || kind.equals("Node") || kind.equals("NodeGroup")) {
            subjects.add(decision.subject().id());
        }
    }

    /**
     * Follows one pass.
     *
     * @param groups the ids of those that exist
     * @param draining whether a drain, not the pass, answers for a Node of this name
     */
    void follow(List<Decision> decisions, Set<String> groups, Predicate<String> draining) {
        Set<Question> now = new HashSet<>();
        for (Decision decision : decisions) {
            note(decision);
            if ((decision.action() == Action.HOLD || journal.observing(Scaler.NODES)) && availability(decision)) {
                now.add(new Question(decision.subject().id(), decision.topic()));
            }
        }
        for (Question question : asked) {
            boolean handedOver = question.subject().kind().equals("Node")
                    && draining.test(question.subject().key().name());
            if (!now.contains(question) && !handedOver) {
                journal.forget(Scaler.NODES, question.subject(), question.topic());
            }
        }
        asked = now;
        List<Ref.Id> gone =
                subjects.stream().filter(subject -> !exists(subject, groups)).toList();
        gone.forEach(subjects::remove);
        gone.forEach(journal::forget);
    }

    /** A failure is said once, and the priority ConfigMap is judged only in passes that plan. */
    private static boolean availability(Decision decision) {
        return !decision.topic().equals(Health.FAILURE_TOPIC)
                && !decision.reason().name().startsWith("PRIORITY_CONFIG_MAP");
    }

    private boolean exists(Ref.Id subject, Set<String> groups) {
        return switch (subject.kind()) {
            case "Pod" -> view.pods().get(subject.key()).isPresent();
            case "Node" -> view.nodes().get(subject.key()).isPresent();
            default -> groups.contains(subject.key().name());
        };
    }
}
