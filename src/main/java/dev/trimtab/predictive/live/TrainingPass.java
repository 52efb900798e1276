package dev.trimtab.predictive.live;

import com.google.common.collect.Comparators;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.predictive.Basis;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.forecast.Fit;
import dev.trimtab.predictive.forecast.Forecaster;
import dev.trimtab.predictive.forecast.Model;
import dev.trimtab.predictive.forecast.Series;
import dev.trimtab.predictive.live.children.Children;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Twin;
import dev.trimtab.prometheus.QueryFailure;
import dev.trimtab.reporting.Journal;
import dev.trimtab.threads.FairThreads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads a metric's history and trains on it when that is due. Both can take minutes, and nothing else waits for them. */
public final class TrainingPass implements Pass<Ref.Id> {
    private static final Duration AFTER_FAILURE = Duration.ofMinutes(2);
    private static final Duration WHILE_LACKING = Duration.ofMinutes(10);

    private final Orders orders;
    private final Forecasts forecasts;
    private final Sources sources;
    private final ResultMaps results;
    private final Children children;
    private final Journal journal;
    private final InstantSource clock;
    private final Consumer<Ref.Id> trained;

    /** A fit keeps a core busy, so a namespace gets one. */
    private final FairThreads fits = new FairThreads("fit", 1, 2);

    /** The last argument is told of each order that has been trained. */
    public TrainingPass(
            Orders orders,
            Forecasts forecasts,
            Sources sources,
            ResultMaps results,
            Children children,
            Journal journal,
            InstantSource clock,
            Consumer<Ref.Id> trained) {
        this.clock = clock;
        this.orders = orders;
        this.forecasts = forecasts;
        this.sources = sources;
        this.results = results;
        this.children = children;
        this.journal = journal;
        this.trained = trained;
    }

    static String topicOf(Key estimator) {
        return estimator.name() + "/training";
    }

    /** Trains one metric at most, and then queues again, so that others get their turn. */
    @Override
    public Result run(Ref.Id source, Instant now) {
        Order order = orders.get(source).orElse(null);
        if (order == null) {
            return Result.GONE;
        }
        for (Twin twin : order.twins()) {
            Track track = forecasts.track(order, twin).orElse(null);
            if (!twin.estimation().training().builtIn()) {
                journal.forget(Scaler.PREDICTIVE, source, topicOf(twin.key()));
            } else if (track != null
                    && (requested(twin, track) || (track.answers && !track.nextTraining.isAfter(now)))) {
                Decision decision = train(order, twin, track, now);
                trained.accept(source);
                boolean stillWanted = orders.get(source).isPresent()
                        && forecasts.track(order, twin).isPresent();
                return (stillWanted ? Result.of(decision) : Result.NOTHING).wakeAt(now);
            } else if (track != null) {
                track.unsaved = track.unsaved && !results.write(order, twin, track.knowledge(now), now);
            }
        }
        return Result.GONE;
    }

    private Decision train(Order order, Twin twin, Track track, Instant now) {
        boolean first = track.knowledge(now).basis() instanceof Basis.Untrained;
        Decision decision;
        try {
            Forecaster forecaster = twin.estimation().training().forecaster();
            Series history = sources.of(order)
                    .history(
                            order.subject(twin),
                            now.minus(forecaster.seasonality().usedHistory()),
                            now);
            Fit fit = fits.submit(order.source().key().namespace(), () -> forecaster.fit(history))
                    .join();
            track.learn(known -> known.trained(fit, history, now));
            track.trainingFailure = null;
            decision = fitted(order, twin, track, fit, Durations.format(history.observed()), now);
        } catch (QueryFailure e) {
            track.trainingFailure = e.getMessage();
            // A query may have hung for longer than the pause.
            track.nextTraining = clock.instant().plus(Comparators.max(AFTER_FAILURE, e.retryAfter()));
            decision = Decision.hold(
                            now,
                            Scaler.PREDICTIVE,
                            order.source(),
                            PredictiveReason.TRAINING_FAILED,
                            "Cannot train on " + twin.metric().name() + ": " + e.getMessage())
                    .asWarning();
        }
        if (first && !track.unsaved) {
            results.resume(twin, track, now);
        }
        Ref target = order.subject(twin).target();
        return (target == null ? decision : decision.about(target))
                .onTopic(topicOf(twin.key()))
                .with("nextTraining", track.nextTraining);
    }

    private static Decision fitted(Order order, Twin twin, Track track, Fit fit, String amount, Instant now) {
        String name = twin.metric().name();
        if (!(fit instanceof Model model)) {
            track.nextTraining = now.plus(WHILE_LACKING);
            return Decision.hold(
                    now,
                    Scaler.PREDICTIVE,
                    order.source(),
                    PredictiveReason.NOT_ENOUGH_HISTORY,
                    "The provider has " + amount + " of " + name + ", which is too little to train on");
        }
        track.nextTraining = twin.estimation().training().nextAfter(now);
        track.unsaved = true;
        String dropped = model.changePoint()
                .map(change -> ", without what came before a change at " + change)
                .orElse("");
        return Decision.of(
                        now,
                        Scaler.PREDICTIVE,
                        order.source(),
                        Action.FORECAST,
                        PredictiveReason.TRAINED,
                        "Trained on " + amount + " of " + name + dropped + "; the recent error is "
                                + ForecastStatus.percent(model.recentError()))
                .asEvent();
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
}
