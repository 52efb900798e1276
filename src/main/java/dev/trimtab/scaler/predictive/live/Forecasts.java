package dev.trimtab.scaler.predictive.live;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.reporting.dashboard.ForecastCurves;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.ForecastCurve;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the leader knows and has decided, for each order. */
public final class Forecasts {
    private static final Duration CHART_SPAN = Duration.ofHours(6);

    /** How far ahead the forecasts were made that the chart lays over the actual values. */
    private static final Duration LEAD = Duration.ofMinutes(10);

    private record Decided(String ownerUid, ForecastResult verdict) {}

    private final ForecastRequests requests;
    private final Map<Ref.Id, Map<Key, MetricState>> tracks = new ConcurrentHashMap<>();
    private final Map<Ref.Id, Decided> verdicts = new ConcurrentHashMap<>();

    public Forecasts(ForecastRequests requests) {
        this.requests = requests;
    }

    /** Each of a workload's forecasts: the actuals of the last six hours, and the curve for the next six. It does no I/O. */
    public List<ForecastCurves.Curve> curves(Ref.Id workload, Instant now) {
        return requests.scaling(workload).stream()
                .flatMap(source -> requests.get(source).stream())
                .flatMap(request -> request.twins().stream().map(twin -> chart(request, twin, now)))
                .toList();
    }

    /** Notes what each metric is expected to be a little later, for the chart to compare with what comes. */
    void foretell(ForecastRequest request, Instant now) {
        Instant step = Knowledge.stepOf(now.plus(LEAD));
        for (Twin twin : request.twins()) {
            track(request, twin)
                    .filter(track -> !track.foretold.containsKey(step))
                    .ifPresent(track -> {
                        track.knowledge(now)
                                .outlook(twin.estimation().raw(), now)
                                .apply(step, Duration.ZERO)
                                .ifPresent(forecast -> track.foretold.put(step, forecast.value()));
                        track.foretold
                                .headMap(now.minus(CHART_SPAN).minus(Knowledge.STEP))
                                .clear();
                    });
        }
    }

    private ForecastCurves.Curve chart(ForecastRequest request, Twin twin, Instant now) {
        Knowledge known = knowledge(request, twin, now);
        ForecastCurve curve = ForecastCurve.of(twin.estimation(), known, now, CHART_SPAN);
        Map<Instant, Double> foretold = track(request, twin)
                .<Map<Instant, Double>>map(track -> track.foretold)
                .orElse(Map.of());
        Function<Instant, Optional<Forecast>> replay = known.replay(LEAD);
        Instant present = Knowledge.stepOf(now);
        Map<Instant, Double> actuals =
                curve.actuals().stream().collect(Collectors.toMap(MetricSample::time, MetricSample::value));
        Stream<ForecastCurves.Point> past = curve.actuals().stream()
                .filter(sample -> sample.time().isBefore(present))
                .map(sample -> new ForecastCurves.Point(
                        sample.time().getEpochSecond(),
                        sample.value(),
                        foretold.get(sample.time()),
                        foretold.containsKey(sample.time())
                                ? null
                                : replay.apply(sample.time())
                                        .map(Forecast::value)
                                        .orElse(null),
                        null,
                        null));
        Stream<ForecastCurves.Point> ahead = curve.ahead().stream()
                .map(next -> new ForecastCurves.Point(
                        next.time().getEpochSecond(),
                        actuals.get(next.time()),
                        next.value(),
                        null,
                        next.lower(),
                        next.upper()));
        return ForecastCurves.Curve.of(
                curve.metric().name(), Stream.concat(past, ahead).toList(), present);
    }

    /** Starts tracks for new metrics, and drops those of metrics that have gone or changed. */
    Map<Key, MetricState> align(ForecastRequest request) {
        Map<Key, MetricState> aligned = request.twins().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Twin::key,
                        twin -> track(request, twin)
                                .orElseGet(() -> new MetricState(MetricState.Premise.of(request, twin)))));
        tracks.put(request.source().id(), aligned);
        return aligned;
    }

    Optional<MetricState> track(ForecastRequest request, Twin twin) {
        return Optional.ofNullable(
                        tracks.getOrDefault(request.source().id(), Map.of()).get(twin.key()))
                .filter(track -> track.premise.equals(MetricState.Premise.of(request, twin)));
    }

    Knowledge knowledge(ForecastRequest request, Twin twin, Instant now) {
        return track(request, twin).map(track -> track.knowledge(now)).orElse(Knowledge.NONE);
    }

    /** When the next of the order's readings becomes too old. */
    Optional<Instant> nextExpiry(ForecastRequest request, Instant now) {
        return request.twins().stream()
                .flatMap(twin -> track(request, twin).stream())
                .map(track -> track.expires)
                .filter(time -> time.isAfter(now) && time.isBefore(Instant.MAX))
                .min(Comparator.naturalOrder());
    }

    void dropTracks(Ref.Id source) {
        tracks.remove(source);
    }

    Optional<ForecastResult> verdict(Ref source) {
        return Optional.ofNullable(verdicts.get(source.id()))
                .filter(decided -> decided.ownerUid().equals(source.uid()))
                .map(Decided::verdict);
    }

    void decided(Ref source, ForecastResult verdict) {
        verdicts.put(source.id(), new Decided(source.uid(), verdict));
    }

    void dropVerdict(Ref.Id source) {
        verdicts.remove(source);
    }
}
