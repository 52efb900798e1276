package dev.trimtab.scaler.vertical.live;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.threads.FairThreads;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets;
import dev.trimtab.scaler.vertical.target.Targets.Resolution;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * {@code --storage=prometheus}: has each VPA's past read from cAdvisor's series, once, and saves nothing. That takes threads
 * of its own, so a VPA goes on with present values meanwhile, and lowers no target.
 */
public final class PrometheusHistory implements HistoryStore {
    private static final Duration FIRST_PAUSE = Duration.ofMinutes(1);
    private static final int MOST_DOUBLINGS = 3;

    /** The labels by which the usage series name a container. */
    public record UsageSeries(
            String cpuMetric,
            String memoryMetric,
            String job,
            String namespaceLabel,
            String podLabel,
            String containerLabel) {}

    /** The series that carry the labels of pods, also of those that have gone. */
    public record LabelSeries(String selector, String prefix, String namespaceLabel, String podLabel) {}

    public record Config(
            Prometheus.Config server, Duration length, Duration resolution, UsageSeries usage, LabelSeries labels) {}

    /** Where one VPA stands. The problem is that of the latest try that failed. */
    private sealed interface State {
        record Reading(CompletableFuture<PastUsage.Past> past, int failures, String problem) implements State {}

        record Failed(Instant nextTry, int failures, String problem) implements State {}

        record Loaded() implements State {}
    }

    private final PastUsage pastUsage;
    private final Targets targets;
    private final FairThreads threads = new FairThreads("vpa-history", 2, 8);
    private final Map<Key, State> states = new ConcurrentHashMap<>();
    private final Broadcast<Key> arrivals = new Broadcast<>();

    public PrometheusHistory(Config config, ClusterView view, Targets targets) {
        this.pastUsage = new PastUsage(config, view, targets);
        this.targets = targets;
    }

    @Override
    public Multi<Key> arrivals() {
        return arrivals.stream();
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public Optional<Decision> load(Vpa vpa, Advisor advisor, Instant now) {
        State before = states.getOrDefault(vpa.key(), new State.Failed(now, 0, ""));
        if (before instanceof State.Loaded || !(targets.resolve(vpa) instanceof Resolution.Found(Selector selector))) {
            return Optional.empty();
        }
        State state = switch (before) {
            case State.Failed(Instant nextTry, int failures, String problem)
            when !nextTry.isAfter(now) -> new State.Reading(begin(vpa, selector, advisor, now), failures, problem);
            case State.Reading reading when reading.past().isDone() -> finish(reading, advisor, now);
            default -> before;
        };
        states.put(vpa.key(), state);
        advisor.incomplete(!(state instanceof State.Loaded));
        return switch (state) {
            case State.Loaded _ -> Optional.empty();
            case State.Reading reading -> Optional.of(incomplete(vpa, reading.problem(), now));
            case State.Failed failed ->
                Optional.of(incomplete(vpa, failed.problem(), now).until(failed.nextTry()));
        };
    }

    @Override
    public Optional<String> save(Vpa vpa, Advisor advisor, Writes writes, Instant now) {
        return Optional.empty();
    }

    @Override
    public void forget(Key vpa) {
        if (states.remove(vpa) instanceof State.Reading reading) {
            reading.past().cancel(false);
        }
    }

    private CompletableFuture<PastUsage.Past> begin(Vpa vpa, Selector selector, Advisor advisor, Instant now) {
        UsageHistory blank = advisor.blankHistory(vpa);
        List<String> scopes = advisor.demandScopes(vpa);
        CompletableFuture<PastUsage.Past> past =
                threads.submit(vpa.key().namespace(), () -> pastUsage.read(vpa, selector, blank, scopes, now));
        var _ = past.whenComplete((_, _) -> arrivals.send(vpa.key()));
        return past;
    }

    private static State finish(State.Reading reading, Advisor advisor, Instant now) {
        if (reading.past().isCompletedExceptionally()) {
            Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(reading.failures(), MOST_DOUBLINGS));
            return new State.Failed(
                    now.plus(pause),
                    reading.failures() + 1,
                    String.valueOf(reading.past().exceptionNow().getMessage()));
        }
        PastUsage.Past past = reading.past().resultNow();
        past.containers().forEach((container, checkpoint) -> advisor.restore(container, checkpoint, false, now));
        advisor.restoreDemand(past.demand());
        return new State.Loaded();
    }

    private static Decision incomplete(Vpa vpa, String problem, Instant now) {
        String message = "No target falls until the history has been read";
        return problem.isEmpty()
                ? vpa.decision(now, VpaPasses.HISTORY, Action.HOLD, CommonReason.WAITING, message)
                : vpa.decision(
                                now,
                                VpaPasses.HISTORY,
                                Action.HOLD,
                                VerticalReason.HISTORY_INCOMPLETE,
                                message + ": " + problem)
                        .asWarning();
    }
}
