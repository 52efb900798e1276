package dev.trimtab.core.attention;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Says what needs a person now, and since when. It remembers when it first saw each problem. For one thread. */
public final class Attention {

    private record Identity(ProblemKind kind, Ref.Id subject) {}

    private final ClusterView view;
    private Map<Identity, Problem> known = Map.of();

    public Attention(ClusterView view) {
        this.view = view;
    }

    /** The whole cluster is paused. */
    public static Problem pause(Key configMap, Instant since, String message) {
        return new Problem(ProblemKind.PAUSED, new Ref.Id("ConfigMap", configMap), null, since, message);
    }

    /** Whether a current answer warns of something that is still so. */
    public static boolean lasts(Decision answer, Instant now) {
        return DecidedProblems.lasts(answer, now);
    }

    /** The problems that have outlasted their grace, in the order of their kinds and then the oldest first. */
    public List<Problem> assess(List<Decision> answers, List<Setback> setbacks, Optional<Problem> pause, Instant now) {
        Map<Key, Decision> aboutPods = answers.stream()
                .filter(answer -> answer.scaler() == Scaler.NODES
                        && answer.subject().kind().equals("Pod")
                        && answer.topic().isEmpty())
                .collect(Collectors.toMap(answer -> answer.subject().key(), answer -> answer, (_, later) -> later));
        Map<Identity, Problem> found = new HashMap<>();
        Streams.concat(
                        new SeenProblems(view, now).all(aboutPods),
                        DecidedProblems.in(answers, view, now),
                        setbacks.stream().flatMap(setback -> DecidedProblems.of(setback, view, now).stream()),
                        pause.stream())
                .forEach(problem -> found.merge(
                        new Identity(problem.kind(), problem.subject()),
                        problem,
                        BinaryOperator.minBy(
                                Comparator.comparing(Problem::since).thenComparing(Problem::message))));
        found.replaceAll((identity, problem) -> problem.begunAt(Comparators.min(
                problem.since(), known.getOrDefault(identity, problem).since())));
        known = found;
        return found.values().stream()
                .filter(problem -> !problem.since().plus(problem.kind().grace()).isAfter(now))
                .sorted(Comparator.comparing(Problem::kind)
                        .thenComparing(Problem::since)
                        .thenComparing(problem -> problem.subject().key()))
                .toList();
    }

    /** For a pod, its workload, or its namespace if it has none. Anything else stands for itself. */
    static Ref.Id aboveItsPod(Ref subject, ClusterView view) {
        return subject.kind().equals("Pod")
                ? view.pods()
                        .get(subject.key())
                        .flatMap(view::workloadOf)
                        .map(Ref::id)
                        .orElseGet(() -> new Ref.Id(
                                "Namespace", Key.clusterWide(subject.key().namespace())))
                : subject.id();
    }
}
