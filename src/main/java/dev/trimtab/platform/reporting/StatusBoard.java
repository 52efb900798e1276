package dev.trimtab.platform.reporting;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.trimtab.core.attention.Attention;
import dev.trimtab.core.attention.Problem;
import dev.trimtab.core.attention.ProblemKind;
import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Keeps {@link Attention}'s answer current, and shows it as metrics and at {@code /api/status}. */
public final class StatusBoard {
    private static final Duration FRESH = Duration.ofSeconds(1);

    /**
     * What the process knows of itself.
     *
     * @param role {@code leader}, {@code standby} or {@code observer}
     * @param pause one that somebody has to end
     */
    public record Self(String identity, Supplier<String> role, Brakes brakes, Supplier<Optional<Problem>> pause) {}

    private final Journal journal;
    private final Outcomes outcomes;
    private final Self self;
    private final InstantSource clock;
    private final Attention attention;
    private final Gauges counts;
    private final Gauges ages;
    private Set<List<String>> exported = Set.of();
    private List<Problem> problems = List.of();
    private Instant assessed = Instant.MIN;

    public StatusBoard(
            Journal journal,
            ClusterView view,
            Outcomes outcomes,
            Self self,
            MeterRegistry metrics,
            InstantSource clock) {
        this.journal = journal;
        this.outcomes = outcomes;
        this.self = self;
        this.clock = clock;
        this.attention = new Attention(view);
        this.counts = new Gauges(metrics, "trimtab_problems", "How many objects need a person");
        this.ages = new Gauges(
                metrics, "trimtab_problem_age_seconds", "How long an object has had a problem that needs a person");
    }

    public void addTo(Router router) {
        router.get("/api/status")
                .handler(Loopback::only)
                .blockingHandler(request -> Responses.json(request, status()), false);
    }

    public StatusJson status() {
        List<Problem> all = problems();
        return new StatusJson(
                self.role().get(),
                self.identity(),
                clock.instant().truncatedTo(ChronoUnit.SECONDS).toString(),
                self.brakes().engaged().map(Brakes.Brake::message).orElse(null),
                Arrays.stream(Scaler.values())
                        .flatMap(scaler -> StatusJson.ScalerState.of(scaler, journal).stream())
                        .toList(),
                all.size(),
                shown(all).stream().map(StatusJson.ProblemJson::of).toList());
    }

    /** A standby has none, since it decides nothing. */
    public synchronized List<Problem> problems() {
        Instant now = clock.instant();
        if (assessed.plus(FRESH).isBefore(now) && !self.role().get().equals("standby")) {
            assessed = now;
            problems = attention.assess(
                    journal.latest(),
                    Arrays.stream(Attempt.Kind.values())
                            .flatMap(kind -> outcomes.setbacks(kind).stream())
                            .toList(),
                    self.pause().get(),
                    now);
            export(now);
        }
        return problems;
    }

    private void export(Instant now) {
        for (ProblemKind kind : ProblemKind.values()) {
            counts.set(
                    (double) problems.stream()
                            .filter(problem -> problem.kind() == kind)
                            .count(),
                    "problem",
                    kind.code());
        }
        Set<List<String>> current = new HashSet<>();
        for (Problem problem : shown(problems)) {
            Key key = problem.subject().key();
            List<String> labels = List.of(
                    "problem",
                    problem.kind().code(),
                    "kind",
                    problem.subject().kind(),
                    "namespace",
                    key.namespace(),
                    "name",
                    key.name());
            current.add(labels);
            ages.set((double) Duration.between(problem.since(), now).toSeconds(), labels.toArray(String[]::new));
        }
        Sets.difference(exported, current).forEach(gone -> ages.drop(gone.toArray(String[]::new)));
        exported = current;
    }

    /** Neither a namespace nor a kind of problem crowds out the others. */
    private static List<Problem> shown(List<Problem> all) {
        Multiset<String> seen = HashMultiset.create();
        Map<Problem, Integer> turns = all.stream()
                .collect(Collectors.toMap(
                        problem -> problem,
                        problem -> seen.add(problem.subject().key().namespace() + "/" + problem.kind(), 1)));
        Set<Problem> first = all.stream()
                .sorted(Comparator.comparingInt(problem -> turns.getOrDefault(problem, 0)))
                .limit(StatusJson.MOST_PROBLEMS)
                .collect(Collectors.toSet());
        return all.stream().filter(first::contains).toList();
    }
}
