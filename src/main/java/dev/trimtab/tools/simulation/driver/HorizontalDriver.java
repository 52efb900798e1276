package dev.trimtab.tools.simulation.driver;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Expectations;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.scaler.horizontal.HorizontalScaler;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import dev.trimtab.scaler.horizontal.replicas.Evaluation;
import dev.trimtab.scaler.horizontal.replicas.Scale;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.tools.simulation.scenario.Curve;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.world.App;
import dev.trimtab.tools.simulation.world.World;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs HorizontalScalers, and HPAs too: the same policy stands in for Kubernetes' own controller. */
final class HorizontalDriver implements Driver, ReplicaTargets {
    /** An autoscaler, and the forecasts that it can read as external metrics. */
    private record Entry(DeclaredAutoscaler declared, Function<Metric.Adapted, Optional<Quantity>> twins) {}

    private final World world;
    private final HorizontalScaler policy;
    private final boolean runsScalers;
    private final Expectations expectations;
    private final Map<Ref.Id, Entry> entries = new LinkedHashMap<>();
    private final ListMultimap<Ref.Id, DeclaredAutoscaler> byTarget = ArrayListMultimap.create();

    HorizontalDriver(World world, Variant variant, Outcomes outcomes, Expectations expectations) {
        this.expectations = expectations;
        this.world = world;
        this.runsScalers = variant.settings().scalers().contains(Scaler.HORIZONTAL);
        this.policy = new HorizontalScaler(
                variant.settings().horizontal(),
                world.view(),
                Brakes.RELEASED,
                outcomes,
                target -> byTarget.get(target).stream()
                        .map(DeclaredAutoscaler::autoscaler)
                        .toList());
        variant.objects().autoscalers().forEach(declared -> put(declared, _ -> Optional.empty()));
    }

    void put(DeclaredAutoscaler declared, Function<Metric.Adapted, Optional<Quantity>> twins) {
        Autoscaler autoscaler = declared.autoscaler();
        entries.put(autoscaler.ref().id(), new Entry(declared, twins));
        List<DeclaredAutoscaler> rivals = byTarget.get(autoscaler.target().id());
        rivals.removeIf(old -> old.autoscaler().ref().equals(autoscaler.ref()));
        rivals.add(autoscaler.isHpa() ? 0 : rivals.size(), declared);
    }

    @Override
    public Optional<ReplicaTargets.Target> of(Ref.Id workload) {
        return byTarget.get(workload).stream().findFirst().map(DeclaredAutoscaler::replicaTarget);
    }

    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        for (Entry entry : entries.values()) {
            Autoscaler autoscaler = entry.declared().autoscaler();
            if (autoscaler.isHpa() || runsScalers) {
                App app = world.app(autoscaler.target().id()).orElseThrow();
                Map<Metric.Fetched, AdapterReading> readings = new HashMap<>();
                autoscaler
                        .fetched()
                        .forEach(metric -> readings.put(
                                metric,
                                Optional.of(metric)
                                        .filter(Metric.Adapted.class::isInstance)
                                        .map(Metric.Adapted.class::cast)
                                        .flatMap(entry.twins())
                                        .<AdapterReading>map(value -> new AdapterReading.Total(value.milli(), now))
                                        .orElseGet(() -> read(metric, app, now))));
                Scale scale = Scale.of(world.view().workload(app.ref().id()).orElseThrow());
                Evaluation evaluation = policy.evaluate(autoscaler, scale, readings, now);
                Evaluation.Rescale rescale = evaluation.rescale();
                if (rescale != null) {
                    app.scale(rescale.to());
                    policy.rescaled(autoscaler, evaluation);
                }
                policy.expected(autoscaler, evaluation, now)
                        .ifPresentOrElse(
                                expectations::publish,
                                () -> expectations.withdraw(autoscaler.ref().id()));
                evaluation.decisions().forEach(journal);
            }
        }
    }

    private AdapterReading read(Metric.Fetched metric, App app, Instant now) {
        Optional<Curve> curve = app.metric(metric.name());
        if (curve.isEmpty()) {
            return new AdapterReading.Failed(
                    "the scenario gives " + app.ref() + " no load under metrics." + metric.name());
        }
        long total = Math.round(1000 * curve.get().at(now.getEpochSecond()));
        if (!(metric instanceof Metric.OfPods)) {
            return new AdapterReading.Total(total, now);
        }
        List<Pod> ready =
                world.view().podsOf(app.ref().id()).stream().filter(Pod::ready).toList();
        return new AdapterReading.PerPod(
                ready.stream().collect(Collectors.toMap(pod -> pod.key().name(), _ -> total / ready.size())), now);
    }
}
