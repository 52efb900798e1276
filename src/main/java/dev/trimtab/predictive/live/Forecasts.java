package dev.trimtab.predictive.live;

import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.predictive.ForecastCurve;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.Verdict;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Twin;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What the leader knows and has decided, for each order. */
public final class Forecasts {
    private static final Duration CHART_SPAN = Duration.ofHours(6);

    private record Decided(String ownerUid, Verdict verdict) {}

    private final Orders orders;
    private final Map<Ref.Id, Map<Key, Track>> tracks = new ConcurrentHashMap<>();
    private final Map<Ref.Id, Decided> verdicts = new ConcurrentHashMap<>();

    public Forecasts(Orders orders) {
        this.orders = orders;
    }

    /** Each of a workload's forecasts: the actuals of the last six hours, and the curve for the next six. It does no I/O. */
    public List<ForecastCurve> curves(Ref.Id workload, Instant now) {
        return orders.scaling(workload).stream()
                .flatMap(source -> orders.get(source).stream())
                .flatMap(order -> order.twins().stream()
                        .map(twin -> ForecastCurve.of(twin.estimation(), knowledge(order, twin, now), now, CHART_SPAN)))
                .toList();
    }

    /** Starts tracks for new metrics, and drops those of metrics that have gone or changed. */
    Map<Key, Track> align(Order order) {
        Map<Key, Track> aligned = order.twins().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Twin::key,
                        twin -> track(order, twin).orElseGet(() -> new Track(Track.Premise.of(order, twin)))));
        tracks.put(order.source().id(), aligned);
        return aligned;
    }

    Optional<Track> track(Order order, Twin twin) {
        return Optional.ofNullable(
                        tracks.getOrDefault(order.source().id(), Map.of()).get(twin.key()))
                .filter(track -> track.premise.equals(Track.Premise.of(order, twin)));
    }

    Knowledge knowledge(Order order, Twin twin, Instant now) {
        return track(order, twin).map(track -> track.knowledge(now)).orElse(Knowledge.NONE);
    }

    /** When the next of the order's readings becomes too old. */
    Optional<Instant> nextExpiry(Order order, Instant now) {
        return order.twins().stream()
                .flatMap(twin -> track(order, twin).stream())
                .map(track -> track.expires)
                .filter(time -> time.isAfter(now) && time.isBefore(Instant.MAX))
                .min(Comparator.naturalOrder());
    }

    void dropTracks(Ref.Id source) {
        tracks.remove(source);
    }

    Optional<Verdict> verdict(Ref source) {
        return Optional.ofNullable(verdicts.get(source.id()))
                .filter(decided -> decided.ownerUid().equals(source.uid()))
                .map(Decided::verdict);
    }

    void decided(Ref source, Verdict verdict) {
        verdicts.put(source.id(), new Decided(source.uid(), verdict));
    }

    void dropVerdict(Ref.Id source) {
        verdicts.remove(source);
    }
}
