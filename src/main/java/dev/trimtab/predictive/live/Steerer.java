package dev.trimtab.predictive.live;

import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.coordination.Brakes;
import dev.trimtab.coordination.WorkloadPause;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Workload;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.TargetPods;
import dev.trimtab.predictive.live.children.Reconciliation;
import dev.trimtab.predictive.live.children.Steering;
import dev.trimtab.predictive.live.external.Route;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Twin;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Steers the generated HPAs: turns the route and the latest verdict into what each should say, and has it reconciled. */
public final class Steerer {
    /** The condition is about this generation of the IHPA. */
    private record Applied(String uid, long generation, Steering steering, StatusCondition reconciled) {}

    private final Orders orders;
    private final Forecasts forecasts;
    private final ClusterView view;
    private final Supplier<Optional<Route>> route;
    private final Reconciliation reconciliation;
    private final Brakes brakes;
    private final InstantSource clock;
    private final Map<Key, Applied> applied = new ConcurrentHashMap<>();

    public Steerer(
            Orders orders,
            Forecasts forecasts,
            ClusterView view,
            Supplier<Optional<Route>> route,
            Reconciliation reconciliation,
            Brakes brakes,
            InstantSource clock) {
        this.brakes = brakes;
        this.orders = orders;
        this.forecasts = forecasts;
        this.view = view;
        this.route = route;
        this.reconciliation = reconciliation;
        this.clock = clock;
    }

    /** Waits for the route and the first verdict, so that a new leader undoes nothing that the last one had raised. */
    public Optional<Duration> reconcile(Key key) {
        return orders.ihpa(Orders.idOfIhpa(key))
                .flatMap(ihpa -> steering(ihpa).flatMap(steering -> {
                    StatusCondition reconciled = reconciliation.ihpa(ihpa, steering);
                    applied.put(key, new Applied(ihpa.header().ref().uid(), ihpa.generation(), steering, reconciled));
                    return Reconciliation.retry(reconciled);
                }));
    }

    Optional<Route> route() {
        return route.get();
    }

    /** Whether the HPA should say something other than it was last told. */
    boolean offCourse(Ihpa ihpa) {
        Optional<Steering> wanted = steering(ihpa);
        return wanted.isPresent() && !wanted.equals(applied(ihpa).map(Applied::steering));
    }

    Optional<StatusCondition> reconciled(Ihpa ihpa) {
        return applied(ihpa).map(Applied::reconciled);
    }

    /** A condition, if a metric's forecast cannot be turned into replicas. */
    Optional<StatusCondition> withoutTarget(Ihpa ihpa) {
        TargetPods pods = pods(ihpa);
        Ref target = ihpa.scaling().target();
        return ihpa.order().twins().stream()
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

    private Optional<Steering> steering(Ihpa ihpa) {
        return route.get()
                .flatMap(way -> forecasts
                        .verdict(ihpa.header().ref())
                        .map(verdict -> Steering.of(ihpa, way == Route.MIN_REPLICAS, verdict, () -> pods(ihpa))))
                .map(steering -> underPause(ihpa, steering));
    }

    private Steering underPause(Ihpa ihpa, Steering steering) {
        Ref.Id target = ihpa.scaling().target().id();
        Optional<WorkloadPause> own = WorkloadPause.of(view, target, clock.instant());
        OptionalInt fixed = own.map(WorkloadPause::replicas).orElse(OptionalInt.empty());
        if (fixed.isPresent()) {
            return steering.fixedAt(fixed.getAsInt(), ihpa);
        }
        boolean paused = own.isPresent()
                || brakes.engaged()
                        .filter(brake -> brake.reason() == CommonReason.PAUSED)
                        .isPresent();
        return paused
                ? steering.holding(view.workload(target)
                        .map(Workload::replicas)
                        .orElseGet(() -> pods(ihpa).existing()))
                : steering;
    }

    /** The IHPAs whose HPA has yet to be told of a pause, or of its end. */
    public List<Key> offCourse() {
        return orders.ihpas().all().stream()
                .filter(ihpa -> applied(ihpa).isPresent() && offCourse(ihpa))
                .map(ihpa -> ihpa.header().key())
                .toList();
    }

    /** For when the external metrics API goes: takes the twins out, which would fail and so block scaling down. */
    public void release(Ihpa ihpa) {
        var _ = reconciliation.ihpa(ihpa, Steering.none(ihpa));
    }

    private TargetPods pods(Ihpa ihpa) {
        return TargetPods.of(view, ihpa.scaling().target(), clock.instant());
    }
}
