package dev.trimtab.predictive.live;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.predictive.Basis;
import dev.trimtab.predictive.ForecastTable;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.Reading;
import dev.trimtab.predictive.Training;
import dev.trimtab.predictive.forecast.Model;
import dev.trimtab.predictive.forecast.Series;
import dev.trimtab.predictive.live.children.Children;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Twin;
import dev.trimtab.predictive.source.MetricSource;
import dev.trimtab.prometheus.QueryFailure;
import dev.trimtab.reporting.Journal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Reads an order's metrics and trains on them when either is due. It alone waits for providers, so a slow one delays
 * no publication. Whatever triggers it and whatever fails, a metric is read once an interval.
 */
public final class HistoryPass implements Pass<Ref.Id> {
    private static final Duration AFTER_FAILURE = Duration.ofMinutes(2);
    private static final Duration WHILE_LACKING = Duration.ofMinutes(10);

    /** A longer outage leaves a hole that the present readings do not cover. */
    private static final Duration LONGEST_HOLE = Duration.ofMinutes(15);

    private final Orders orders;
    private final Forecasts forecasts;
    private final Sources sources;
    private final ResultMaps results;
    private final Children children;
    private final Journal journal;
    private final Duration interval;
    private final Consumer<Ref.Id> learned;

    /** The last argument is told of each order of which something new is known. */
    public HistoryPass(
            Orders orders,
            Forecasts forecasts,
            Sources sources,
            ResultMaps results,
            Children children,
            Journal journal,
            Duration interval,
            Consumer<Ref.Id> learned) {
        this.orders = orders;
        this.forecasts = forecasts;
        this.sources = sources;
        this.results = results;
        this.children = children;
        this.journal = journal;
        this.interval = interval;
        this.learned = learned;
    }

    @Override
    public Result run(Ref.Id source, Instant now) {
        Order order = orders.get(source).orElse(null);
        if (order == null) {
            forecasts.dropTracks(source);
            return Result.GONE;
        }
        Map<Key, Track> tracks = forecasts.align(order);
        List<Decision> decisions = new ArrayList<>();
        Instant wake = now.plus(interval);
        for (Twin twin : order.twins()) {
            Track track = requireNonNull(tracks.get(twin.key()));
            Knowledge before = track.knowledge;
            boolean due = !track.nextReading.isAfter(now);
            boolean answers = due && read(order, twin, track, now);
            if (!twin.estimation().training().builtIn()) {
                journal.forget(Scaler.PREDICTIVE, source, topicOf(twin.key()));
                follow(twin, track, due, now);
            } else if (requested(twin, track) || (answers && !track.nextTraining.isAfter(now))) {
                decisions.add(train(order, twin, track, now));
            }
            if (due
                    && twin.estimation().training().builtIn()
                    && before.basis() instanceof Basis.Untrained
                    && !(track.knowledge.basis() instanceof Basis.Trained)) {
                resume(twin, track, now);
            }
            learned.accept(source);
            track.unsaved = track.unsaved && !results.write(order, twin, track.knowledge, now);
            wake = Comparators.min(wake, track.nextReading);
        }
        return Result.of(decisions).wakeAt(wake);
    }

    /** Returns whether the provider answered, even if with nothing. */
    private boolean read(Order order, Twin twin, Track track, Instant now) {
        track.nextReading = now.plus(interval);
        Knowledge known = track.knowledge;
        try {
            MetricSource source = sources.of(order);
            List<Reading> readings = source.recent(order.subject(twin), now);
            Knowledge next = readings.isEmpty() ? known : known.observed(readings);
            track.firstReading = Objects.requireNonNullElse(track.firstReading, now);
            if (readings.isEmpty() && track.firstReading.plus(source.warmUp()).isAfter(now)) {
                return true;
            }
            if (readings.isEmpty()
                    || readings.getLast().time().plus(source.delay()).isBefore(now)) {
                Knowledge.Outage outage = known.outage();
                next = next.failed(outage == null ? now : outage.since(), "the provider has no current value of it");
            } else if (known.outage() != null
                    && known.outage().since().plus(LONGEST_HOLE).isBefore(now)) {
                track.nextTraining = now;
            }
            track.knowledge = next;
            return true;
        } catch (QueryFailure e) {
            track.knowledge = known.failed(now, e.getMessage());
            track.nextReading = now.plus(Comparators.max(interval, e.retryAfter()));
            return false;
        }
    }

    private Decision train(Order order, Twin twin, Track track, Instant now) {
        Training training = twin.estimation().training();
        String name = twin.metric().name();
        Decision decision;
        try {
            Series history = sources.of(order)
                    .history(
                            order.subject(twin),
                            now.minus(training.forecaster().seasonality().usedHistory()),
                            now);
            track.knowledge = track.knowledge.trained(training.forecaster(), history, now);
            track.trainingFailure = null;
            String amount = Durations.format(history.observed());
            if (track.knowledge.basis() instanceof Basis.Trained(Model model, Instant time) && time.equals(now)) {
                track.nextTraining = training.nextAfter(now);
                track.unsaved = true;
                String dropped = model.changePoint()
                        .map(change -> ", without what came before a change at " + change)
                        .orElse("");
                decision = Decision.of(
                                now,
                                Scaler.PREDICTIVE,
                                order.source(),
                                Action.FORECAST,
                                PredictiveReason.TRAINED,
                                "Trained on " + amount + " of " + name + dropped + "; the recent error is "
                                        + ForecastStatus.percent(model.recentError()))
                        .asEvent();
            } else {
                track.nextTraining = now.plus(WHILE_LACKING);
                decision = Decision.hold(
                        now,
                        Scaler.PREDICTIVE,
                        order.source(),
                        PredictiveReason.NOT_ENOUGH_HISTORY,
                        "The provider has " + amount + " of " + name + ", which is too little to train on");
            }
        } catch (QueryFailure e) {
            track.trainingFailure = e.getMessage();
            track.nextTraining = now.plus(Comparators.max(AFTER_FAILURE, e.retryAfter()));
            decision = Decision.hold(
                            now,
                            Scaler.PREDICTIVE,
                            order.source(),
                            PredictiveReason.TRAINING_FAILED,
                            "Cannot train on " + name + ": " + e.getMessage())
                    .asWarning();
        }
        Ref target = order.subject(twin).target();
        return (target == null ? decision : decision.about(target))
                .onTopic(topicOf(twin.key()))
                .with("nextTraining", track.nextTraining);
    }

    static String topicOf(Key estimator) {
        return estimator.name() + "/training";
    }

    /** Whether a Job has been made from the metric's CronJob since the last look. */
    private boolean requested(Twin twin, Track track) {
        Set<String> jobs = orders.fittingJobsOf(twin).stream()
                .flatMap(fitting -> children.of(Kinds.CRON_JOB, fitting.header().ref()).stream())
                .flatMap(cronJob -> children.of(Kinds.JOB, cronJob.ref()).stream())
                .map(job -> job.ref().uid())
                .collect(Collectors.toUnmodifiableSet());
        boolean isNew = !track.requests.containsAll(jobs);
        track.requests = jobs;
        return isNew;
    }

    /** Takes what a fitting image has written, when that has changed. A file that is refused leaves the old rows in use. */
    private void follow(Twin twin, Track track, boolean due, Instant now) {
        Optional<Long> version = results.version(twin);
        if (!version.equals(track.resultVersion) || (due && (version.isEmpty() || track.trainingFailure != null))) {
            track.resultVersion = version;
            try {
                track.knowledge = track.knowledge.stored(results.read(twin), now);
                track.trainingFailure = null;
            } catch (QueryFailure e) {
                track.knowledge = track.knowledge.stored(new ForecastTable(new TreeMap<>()), now);
                track.trainingFailure = e.getMessage();
            }
        }
    }

    /** Falls back on the forecast that an earlier leader has left, since the provider gives none of our own. */
    private void resume(Twin twin, Track track, Instant now) {
        try {
            Knowledge resumed = track.knowledge.stored(results.read(twin), now);
            if (resumed.outlook(true, now).apply(now, Duration.ZERO).isPresent()) {
                track.knowledge = resumed;
            }
        } catch (QueryFailure _) {
            // The status already says why there is no forecast, and the next training replaces the file.
        }
    }
}
