package dev.trimtab.scaler.predictive.live;

import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.scaler.predictive.live.children.HpaSettings;
import dev.trimtab.scaler.predictive.live.external.Route;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.publishing.TargetPods;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What each generated HPA should say, by the route, the latest forecast and any pause, and what it was last told. */
public final class GeneratedHpas {
    /** The condition is about this generation of the IHPA. */
    private record Applied(String uid, long generation, HpaSettings settings, StatusCondition reconciled) {}

    private final ForecastRequests requests;
    private final Forecasts forecasts;
    private final ClusterView view;
    private final Supplier<Optional<Route>> route;

    private final Brakes brakes;
    private final InstantSource clock;
    private final Map<Key, Applied> applied = new ConcurrentHashMap<>();

    public GeneratedHpas(
            ForecastRequests requests,
            Forecasts forecasts,
            ClusterView view,
            Supplier<Optional<Route>> route,
            Brakes brakes,
            InstantSource clock) {
        this.brakes = brakes;
        this.requests = requests;
        this.forecasts = forecasts;
        this.view = view;
        this.route = route;

        this.clock = clock;
    }

    public void applied(Ihpa ihpa, HpaSettings settings, StatusCondition reconciled) {
        applied.put(
                ihpa.header().key(), new Applied(ihpa.header().ref().uid(), ihpa.generation(), settings, reconciled));
    }

    Optional<Route> route() {
        return route.get();
    }

    /** Whether the HPA should say something other than it was last told. */
    boolean outdated(Ihpa ihpa) {
        Optional<HpaSettings> wanted = settings(ihpa);
        return wanted.isPresent() && !wanted.equals(applied(ihpa).map(Applied::settings));
    }

    Optional<StatusCondition> reconciled(Ihpa ihpa) {
        return applied(ihpa).map(Applied::reconciled);
    }

    /** A condition, if a metric's forecast cannot be turned into replicas. */
    Optional<StatusCondition> withoutTarget(Ihpa ihpa) {
        TargetPods pods = pods(ihpa);
        Ref target = ihpa.scaling().target();
        return ihpa.request().twins().stream()
                .map(Twin::metric)
                .filter(metric -> pods.twinTarget(metric).isEmpty())
                .findFirst()
                .map(metric -> StatusCondition.of(
                        "TargetKnown",
                        false,
                        PredictiveReason.NO_TWIN_TARGET.code(),
                        "The forecast of " + metric.name() + " scales nothing, because " + target
                                + (pods.next() == null ? " was not found" : " requests no " + metric.name())));
    }

    void forget(Key key) {
        applied.remove(key);
    }

    private Optional<Applied> applied(Ihpa ihpa) {
        return Optional.ofNullable(applied.get(ihpa.header().key()))
                .filter(last -> last.uid().equals(ihpa.header().ref().uid()) && last.generation() == ihpa.generation());
    }

    /** Empty until the route and the first forecast are known, so that a new leader undoes nothing that the last one had raised. */
    public Optional<HpaSettings> settings(Ihpa ihpa) {
        return route.get()
                .flatMap(way -> forecasts
                        .verdict(ihpa.header().ref())
                        .map(verdict -> HpaSettings.of(ihpa, way == Route.MIN_REPLICAS, verdict, () -> pods(ihpa))))
                .map(settings -> underPause(ihpa, settings));
    }

    private HpaSettings underPause(Ihpa ihpa, HpaSettings settings) {
        Ref.Id target = ihpa.scaling().target().id();
        Optional<WorkloadPause> own = WorkloadPause.of(view, target, clock.instant());
        OptionalInt fixed = own.map(WorkloadPause::replicas).orElse(OptionalInt.empty());
        if (fixed.isPresent()) {
            return settings.fixedAt(fixed.getAsInt(), ihpa);
        }
        boolean paused = own.isPresent()
                || brakes.engaged()
                        .filter(brake -> brake.reason() == CommonReason.PAUSED)
                        .isPresent();
        return paused
                ? settings.holding(view.workload(target)
                        .map(Workload::replicas)
                        .orElseGet(() -> pods(ihpa).existing()))
                : settings;
    }

    /** The IHPAs whose HPA has yet to be told of a pause, or of its end. */
    public List<Key> outdated() {
        return requests.ihpas().all().stream()
                .filter(ihpa -> applied(ihpa).isPresent() && outdated(ihpa))
                .map(ihpa -> ihpa.header().key())
                .toList();
    }

    private TargetPods pods(Ihpa ihpa) {
        return TargetPods.of(view, ihpa.scaling().target(), clock.instant());
    }
}
