package dev.trimtab.simulation.driver;

import dev.trimtab.cluster.Kind;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.coordination.Expectations;
import dev.trimtab.decision.Decision;
import dev.trimtab.horizontal.live.Declared;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Selector;
import dev.trimtab.predictive.Basis;
import dev.trimtab.predictive.Estimation;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.Metric;
import dev.trimtab.predictive.PredictivePolicy;
import dev.trimtab.predictive.Reading;
import dev.trimtab.predictive.TargetPods;
import dev.trimtab.predictive.Training;
import dev.trimtab.predictive.Verdict;
import dev.trimtab.predictive.forecast.Series;
import dev.trimtab.predictive.live.PredictiveConfig;
import dev.trimtab.predictive.live.children.IhpaChildren;
import dev.trimtab.predictive.live.children.Steering;
import dev.trimtab.predictive.live.external.Route;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.simulation.scenario.Load;
import dev.trimtab.simulation.scenario.Timeline;
import dev.trimtab.simulation.world.App;
import dev.trimtab.simulation.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Runs one IHPA. Whatever provider it names, its history is the scenario's load up to the present. */
final class PredictiveDriver implements Driver {
    private static final String CLUSTER_UID = "simulated";
    private static final Duration WHILE_LACKING = Duration.ofMinutes(10);

    private final World world;
    private final Ihpa ihpa;
    private final App app;
    private final Route route;
    private final Instant historyBegins;
    private final HorizontalDriver horizontal;
    private final Expectations expectations;
    private final PredictivePolicy policy;
    private final Map<Key, Knowledge> knowledge = new HashMap<>();
    private final Map<Key, Instant> nextTraining = new HashMap<>();
    private Verdict verdict = Verdict.NONE;
    private @Nullable Steering applied;

    PredictiveDriver(
            World world,
            Ihpa ihpa,
            PredictiveConfig config,
            Timeline time,
            HorizontalDriver horizontal,
            Coordination coordination) {
        this.world = world;
        this.ihpa = ihpa;
        this.app = world.app(ihpa.scaling().target().id()).orElseThrow();
        this.route = config.externalMetrics() ? Route.EXTERNAL_METRICS : Route.MIN_REPLICAS;
        this.historyBegins = time.firstStep().minus(time.history());
        this.horizontal = horizontal;
        this.expectations = coordination.expectations();
        this.policy = new PredictivePolicy(config.policy(), world.view(), coordination.brakes());
        steer(time.firstStep());
    }

    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        verdict = policy.decide(ihpa.order().plan(), estimation -> learn(estimation, now), verdict, now);
        verdict.decisions().forEach(journal);
        Optional.ofNullable(verdict.expected())
                .ifPresentOrElse(
                        expectations::publish,
                        () -> expectations.withdraw(ihpa.header().ref().id()));
        steer(now);
    }

    private void steer(Instant now) {
        Steering steering = Steering.of(
                ihpa, route == Route.MIN_REPLICAS, verdict, () -> TargetPods.of(world.view(), app.ref(), now));
        if (!steering.equals(applied)) {
            applied = steering;
            horizontal.put(
                    Declared.read(
                            Kind.HPA,
                            new IhpaChildren(ihpa, CLUSTER_UID)
                                    .all(steering)
                                    .getFirst()
                                    .object()),
                    metric -> twin(metric.name(), metric.selector()));
        }
    }

    private Optional<Quantity> twin(String name, Selector selector) {
        return ihpa.order().twins().stream()
                .filter(twin -> twin.name().equals(name)
                        && selector.matches(ihpa.order().tags(twin, CLUSTER_UID)))
                .findFirst()
                .map(twin -> twin.metric()
                        .inTwinUnits(Optional.ofNullable(verdict.published().get(twin.key()))
                                .map(published -> published.forecast().value())
                                .orElse(0.0)));
    }

    private Knowledge learn(Estimation estimation, Instant now) {
        Knowledge known = knowledge.getOrDefault(estimation.key(), Knowledge.NONE);
        double latest = until(estimation.metric(), now);
        known = Double.isNaN(latest)
                ? known.failed(now, "the scenario has no value of it")
                : known.observed(List.of(new Reading(now, latest)));
        if (!nextTraining.getOrDefault(estimation.key(), now).isAfter(now)) {
            Training training = estimation.training();
            Series grid = Series.empty(Knowledge.STEP);
            long first = grid.indexOf(Collections.max(List.of(
                    historyBegins, now.minus(training.forecaster().seasonality().usedHistory()))));
            double[] values = new double[(int) (grid.indexOf(now) - first)];
            Arrays.setAll(values, i -> until(estimation.metric(), grid.time(first + i + 1)));
            Series history = Series.of(grid.time(first), Knowledge.STEP, values).trimmed();
            known = known.trained(training.forecaster().fit(history), history, now);
            nextTraining.put(
                    estimation.key(),
                    known.basis() instanceof Basis.Trained ? training.nextAfter(now) : now.plus(WHILE_LACKING));
        }
        knowledge.put(estimation.key(), known);
        return known;
    }

    /** A reading is of the span that ends at its time, so it never shows a change that comes at that very second. */
    private double until(Metric metric, Instant time) {
        long second = time.getEpochSecond() - 1;
        int pods = app.sample().ready();
        ToDoubleFunction<ToDoubleFunction<Load>> sum =
                part -> app.loads().stream().mapToDouble(part).sum();
        return switch (metric.type()) {
            case CPU ->
                sum.applyAsDouble(
                        load -> load.cpu().at(second) + pods * load.podCpu().at(second));
            case MEMORY ->
                sum.applyAsDouble(load ->
                        load.memory().at(second) + pods * load.podMemory().at(second));
            case EXTERNAL ->
                app.metric(metric.name()).map(curve -> curve.at(second)).orElse(Double.NaN);
        };
    }
}
