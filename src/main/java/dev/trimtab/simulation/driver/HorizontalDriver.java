package dev.trimtab.simulation.driver;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trimtab.coordination.Brakes;
import dev.trimtab.coordination.Outcomes;
import dev.trimtab.coordination.ReplicaTargets;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.horizontal.Autoscaler;
import dev.trimtab.horizontal.Evaluation;
import dev.trimtab.horizontal.HorizontalPolicy;
import dev.trimtab.horizontal.Metric;
import dev.trimtab.horizontal.Reading;
import dev.trimtab.horizontal.Scale;
import dev.trimtab.horizontal.live.Declared;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Ref;
import dev.trimtab.simulation.scenario.Curve;
import dev.trimtab.simulation.scenario.Variant;
import dev.trimtab.simulation.world.App;
import dev.trimtab.simulation.world.World;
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
    private record Entry(Declared declared, Function<Metric.Adapted, Optional<Quantity>> twins) {}

    private final World world;
    private final HorizontalPolicy policy;
    private final boolean runsScalers;
    private final Map<Ref.Id, Entry> entries = new LinkedHashMap<>();
    private final ListMultimap<Ref.Id, Declared> byTarget = ArrayListMultimap.create();

    HorizontalDriver(World world, Variant variant, Outcomes outcomes) {
        this.world = world;
        this.runsScalers = variant.settings().scalers().contains(Scaler.HORIZONTAL);
        this.policy = new HorizontalPolicy(
                variant.settings().horizontal(),
                world.view(),
                Brakes.RELEASED,
                outcomes,
                target ->
                        byTarget.get(target).stream().map(Declared::autoscaler).toList());
        variant.objects().autoscalers().forEach(declared -> put(declared, _ -> Optional.empty()));
    }

    void put(Declared declared, Function<Metric.Adapted, Optional<Quantity>> twins) {
        Autoscaler autoscaler = declared.autoscaler();
        entries.put(autoscaler.ref().id(), new Entry(declared, twins));
        List<Declared> rivals = byTarget.get(autoscaler.target().id());
        rivals.removeIf(old -> old.autoscaler().ref().equals(autoscaler.ref()));
        rivals.add(autoscaler.isHpa() ? 0 : rivals.size(), declared);
    }

    @Override
    public Optional<ReplicaTargets.Target> of(Ref.Id workload) {
        return byTarget.get(workload).stream().findFirst().map(Declared::replicaTarget);
    }

    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        for (Entry entry : entries.values()) {
            Autoscaler autoscaler = entry.declared().autoscaler();
            if (autoscaler.isHpa() || runsScalers) {
                App app = world.app(autoscaler.target().id()).orElseThrow();
                Map<Metric.Adapted, Reading> readings = new HashMap<>();
                autoscaler
                        .adapted()
                        .forEach(metric -> readings.put(
                                metric,
                                entry.twins()
                                        .apply(metric)
                                        .<Reading>map(value -> new Reading.Total(value.milli(), now))
                                        .orElseGet(() -> read(metric, app, now))));
                Scale scale = Scale.of(world.view().workload(app.ref().id()).orElseThrow());
                Evaluation evaluation = policy.evaluate(autoscaler, scale, readings, now);
                Evaluation.Rescale rescale = evaluation.rescale();
                if (rescale != null) {
                    app.scale(rescale.to());
                    policy.rescaled(autoscaler, evaluation);
                }
                evaluation.decisions().forEach(journal);
            }
        }
    }

    private Reading read(Metric.Adapted metric, App app, Instant now) {
        Optional<Curve> curve = app.metric(metric.name());
        if (curve.isEmpty()) {
            return new Reading.Failed("the scenario gives " + app.ref() + " no load under metrics." + metric.name());
        }
        long total = Math.round(1000 * curve.get().at(now.getEpochSecond()));
        if (!(metric instanceof Metric.OfPods)) {
            return new Reading.Total(total, now);
        }
        List<Pod> ready =
                world.view().podsOf(app.ref().id()).stream().filter(Pod::ready).toList();
        return new Reading.PerPod(
                ready.stream().collect(Collectors.toMap(pod -> pod.key().name(), _ -> total / ready.size())), now);
    }
}
