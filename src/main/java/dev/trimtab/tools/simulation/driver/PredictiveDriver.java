package dev.trimtab.tools.simulation.driver;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Expectations;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.predictive.PredictiveScaler;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.live.PredictiveConfig;
import dev.trimtab.scaler.predictive.live.children.HpaSettings;
import dev.trimtab.scaler.predictive.live.children.IhpaChildren;
import dev.trimtab.scaler.predictive.live.external.Route;
import dev.trimtab.scaler.predictive.publishing.Basis;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.publishing.TargetPods;
import dev.trimtab.scaler.predictive.publishing.Training;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.tools.simulation.scenario.ContainerLoad;
import dev.trimtab.tools.simulation.scenario.Timeline;
import dev.trimtab.tools.simulation.world.App;
import dev.trimtab.tools.simulation.world.World;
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
    private final PredictiveScaler policy;
    private final Map<Key, Knowledge> knowledge = new HashMap<>();
    private final Map<Key, Instant> nextTraining = new HashMap<>();
    private ForecastResult verdict = ForecastResult.NONE;
    private @Nullable HpaSettings applied;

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
        this.policy = new PredictiveScaler(config.policy(), world.view(), coordination.brakes());
        steer(time.firstStep());
    }

    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        verdict = policy.decide(ihpa.request().plan(), estimation -> learn(estimation, now), verdict, now);
        verdict.decisions().forEach(journal);
        Optional.ofNullable(verdict.expected())
                .ifPresentOrElse(
                        expectations::publish,
                        () -> expectations.withdraw(ihpa.header().ref().id()));
        steer(now);
    }

    private void steer(Instant now) {
        HpaSettings settings = HpaSettings.of(
                ihpa, route == Route.MIN_REPLICAS, verdict, () -> TargetPods.of(world.view(), app.ref(), now));
        if (!settings.equals(applied)) {
            applied = settings;
            horizontal.put(
                    DeclaredAutoscaler.read(
                            Kind.HPA, Json.tree(new IhpaChildren(ihpa, CLUSTER_UID).autoscaler(settings))),
                    metric -> twin(metric.name(), metric.selector()));
        }
    }

    private Optional<Quantity> twin(String name, Selector selector) {
        return ihpa.request().twins().stream()
                .filter(twin -> twin.name().equals(name)
                        && selector.matches(ihpa.request().tags(twin, CLUSTER_UID)))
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
                : known.observed(List.of(new MetricSample(now, latest)));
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
    private double until(ForecastMetric metric, Instant time) {
        long second = time.getEpochSecond() - 1;
        int pods = app.sample().ready();
        ToDoubleFunction<ToDoubleFunction<ContainerLoad>> sum =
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
