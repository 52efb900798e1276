package dev.trimtab.scaler.predictive.live;

import com.google.common.collect.Comparators;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.threads.FairThreads;
import dev.trimtab.scaler.predictive.forecast.Fit;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.forecast.Model;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.Basis;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Twin;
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

    private final ForecastRequests requests;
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
            ForecastRequests requests,
            Forecasts forecasts,
            Sources sources,
            ResultMaps results,
            Children children,
            Journal journal,
            InstantSource clock,
            Consumer<Ref.Id> trained) {
        this.clock = clock;
        this.requests = requests;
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
        ForecastRequest request = requests.get(source).orElse(null);
        if (request == null) {
            return Result.GONE;
        }
        for (Twin twin : request.twins()) {
            MetricState track = forecasts.track(request, twin).orElse(null);
            if (!twin.estimation().training().builtIn()) {
                journal.forget(Scaler.PREDICTIVE, source, topicOf(twin.key()));
            } else if (track != null
                    && (requested(twin, track) || (track.answers && !track.nextTraining.isAfter(now)))) {
                Decision decision = train(request, twin, track, now);
                trained.accept(source);
                boolean stillWanted = requests.get(source).isPresent()
                        && forecasts.track(request, twin).isPresent();
                return (stillWanted ? Result.of(decision) : Result.NOTHING).wakeAt(now);
            } else if (track != null) {
                track.unsaved = track.unsaved && !results.write(request, twin, track.knowledge(now), now);
            }
        }
        return Result.GONE;
    }

    private Decision train(ForecastRequest request, Twin twin, MetricState track, Instant now) {
        boolean first = track.knowledge(now).basis() instanceof Basis.Untrained;
        Decision decision;
        try {
            Forecaster forecaster = twin.estimation().training().forecaster();
            Series history = sources.of(request)
                    .history(
                            request.subject(twin),
                            now.minus(forecaster.seasonality().usedHistory()),
                            now);
            Fit fit = fits.submit(request.source().key().namespace(), () -> forecaster.fit(history))
                    .join();
            track.learn(known -> known.trained(fit, history, now));
            track.trainingFailure = null;
            decision = fitted(request, twin, track, fit, Durations.format(history.observed()), now);
        } catch (QueryFailure e) {
            track.trainingFailure = e.getMessage();
            // A query may have hung for longer than the pause.
            track.nextTraining = clock.instant().plus(Comparators.max(AFTER_FAILURE, e.retryAfter()));
            decision = Decision.hold(
                            now,
                            Scaler.PREDICTIVE,
                            request.source(),
                            PredictiveReason.TRAINING_FAILED,
                            "Cannot train on " + twin.metric().name() + ": " + e.getMessage())
                    .asWarning();
        }
        if (first && !track.unsaved) {
            results.resume(twin, track, now);
        }
        Ref target = request.subject(twin).target();
        return (target == null ? decision : decision.about(target))
                .onTopic(topicOf(twin.key()))
                .with("nextTraining", track.nextTraining);
    }

    private static Decision fitted(
            ForecastRequest request, Twin twin, MetricState track, Fit fit, String amount, Instant now) {
        String name = twin.metric().name();
        if (!(fit instanceof Model model)) {
            track.nextTraining = now.plus(WHILE_LACKING);
            return Decision.hold(
                    now,
                    Scaler.PREDICTIVE,
                    request.source(),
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
                        request.source(),
                        Action.FORECAST,
                        PredictiveReason.TRAINED,
                        "Trained on " + amount + " of " + name + dropped + "; the recent error is "
                                + ForecastStatus.percent(model.recentError()))
                .asEvent();
    }

    /** Whether a Job has been made from the metric's CronJob since the last look. */
    private boolean requested(Twin twin, MetricState track) {
        Set<String> jobs = requests.fittingJobsOf(twin).stream()
                .flatMap(fitting ->
                        children.of(PredictiveKinds.CRON_JOB, fitting.header().ref()).stream())
                .flatMap(cronJob -> children.of(PredictiveKinds.JOB, cronJob.ref()).stream())
                .map(job -> job.ref().uid())
                .collect(Collectors.toUnmodifiableSet());
        boolean isNew = !track.requests.containsAll(jobs);
        track.requests = jobs;
        return isNew;
    }
}
