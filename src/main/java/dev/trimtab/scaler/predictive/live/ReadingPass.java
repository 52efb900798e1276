package dev.trimtab.scaler.predictive.live;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.Basis;
import dev.trimtab.scaler.predictive.publishing.ForecastTable;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.source.MetricSource;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Reads the present values of an order's metrics, and what a fitting image has written. It never waits for history or
 * training. Whatever triggers it and whatever fails, a metric is read once an interval.
 */
public final class ReadingPass implements Pass<Ref.Id> {
    /** A longer outage leaves a hole that the present readings do not cover. */
    private static final Duration LONGEST_HOLE = Duration.ofMinutes(15);

    /** After so long without a training of our own, the last leader's forecast is used. */
    private static final Duration PATIENCE_WITH_TRAINING = Duration.ofMinutes(1);

    /** Only a few days of a fitting image's rows are kept. */
    private static final Duration BETWEEN_READINGS_OF_ROWS = Duration.ofHours(12);

    private final ForecastRequests requests;
    private final Forecasts forecasts;
    private final Sources sources;
    private final ResultMaps results;
    private final PredictiveConfig config;
    private final Consumer<Ref.Id> read;

    /** The last argument is told of each order whose metrics have been looked at. */
    public ReadingPass(
            ForecastRequests requests,
            Forecasts forecasts,
            Sources sources,
            ResultMaps results,
            PredictiveConfig config,
            Consumer<Ref.Id> read) {
        this.requests = requests;
        this.forecasts = forecasts;
        this.sources = sources;
        this.results = results;
        this.config = config;
        this.read = read;
    }

    @Override
    public Result run(Ref.Id source, Instant now) {
        ForecastRequest request = requests.get(source).orElse(null);
        if (request == null) {
            forecasts.dropTracks(source);
            return Result.GONE;
        }
        Map<Key, MetricState> tracks = forecasts.align(request);
        Instant wake = now.plus(config.interval());
        for (Twin twin : request.twins()) {
            MetricState track = requireNonNull(tracks.get(twin.key()));
            boolean due = !track.nextReading.isAfter(now);
            if (due) {
                read(request, twin, track, now);
            }
            if (!twin.estimation().training().builtIn()) {
                follow(twin, track, due, now);
            } else if (due && track.knowledge(now).basis() instanceof Basis.Untrained && !trainingIsNear(track, now)) {
                results.resume(twin, track, now);
            }
            read.accept(source);
            wake = Comparators.min(wake, track.nextReading);
        }
        return Result.NOTHING.wakeAt(wake);
    }

    private void read(ForecastRequest request, Twin twin, MetricState track, Instant now) {
        track.nextReading = now.plus(config.interval());
        try {
            MetricSource source = sources.of(request);
            List<MetricSample> readings = source.recent(request.subject(twin), now);
            Instant first = Objects.requireNonNullElse(track.firstReading, now);
            track.firstReading = first;
            track.answers = true;
            if (!readings.isEmpty() || !first.plus(source.warmUp()).isAfter(now)) {
                take(readings, source.delay(), track, now);
            }
        } catch (QueryFailure e) {
            track.answers = false;
            track.learn(known -> known.failed(now, e.getMessage()));
            track.nextReading = now.plus(Comparators.max(config.interval(), e.retryAfter()));
        }
    }

    private void take(List<MetricSample> readings, Duration delay, MetricState track, Instant now) {
        Knowledge.Outage outage = track.knowledge(now).outage();
        boolean current =
                !readings.isEmpty() && !readings.getLast().time().plus(delay).isBefore(now);
        track.expires = now.plus(config.readingLife());
        track.learn(known -> {
            Knowledge next = readings.isEmpty() ? known : known.observed(readings);
            return current
                    ? next
                    : next.failed(outage == null ? now : outage.since(), "the provider has no current value of it");
        });
        if (current && outage != null && outage.since().plus(LONGEST_HOLE).isBefore(now)) {
            track.nextTraining = now;
        }
    }

    private static boolean trainingIsNear(MetricState track, Instant now) {
        return track.answers
                && track.trainingFailure == null
                && requireNonNull(track.firstReading)
                        .plus(PATIENCE_WITH_TRAINING)
                        .isAfter(now);
    }

    /** Takes what a fitting image has written, when that has changed. A file that is refused leaves the old rows in use. */
    private void follow(Twin twin, MetricState track, boolean due, Instant now) {
        Optional<Long> version = results.version(twin);
        boolean doubtful = version.isEmpty()
                || track.trainingFailure != null
                || track.resultRead.plus(BETWEEN_READINGS_OF_ROWS).isBefore(now);
        if (!version.equals(track.resultVersion) || (due && doubtful)) {
            track.resultVersion = version;
            track.resultRead = now;
            try {
                ForecastTable rows = results.read(twin);
                track.learn(known -> known.stored(rows, now));
                track.trainingFailure = null;
            } catch (QueryFailure e) {
                track.learn(known -> known.stored(new ForecastTable(new TreeMap<>()), now));
                track.trainingFailure = e.getMessage();
            }
        }
    }
}
