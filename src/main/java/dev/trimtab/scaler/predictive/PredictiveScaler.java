package dev.trimtab.scaler.predictive;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.NextPod;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.publishing.Basis;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.Explanation;
import dev.trimtab.scaler.predictive.publishing.ForecastPlan;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.Publication;
import dev.trimtab.scaler.predictive.publishing.TargetPods;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** From what is known of each metric to what its twin reads, the replicas that this takes, and the pods to expect. */
public record PredictiveScaler(Config config, ClusterView view, Brakes brakes) {

    /**
     * Times that concern every forecast.
     *
     * @param validity how long a published value counts unless it is renewed
     * @param nodeLead how much further than the gap to look for pods that may need a new node
     */
    public record Config(Duration validity, Duration nodeLead) {
        public static final Config DEFAULT = new Config(Duration.ofMinutes(5), Duration.ofMinutes(10));
    }

    public ForecastResult decide(
            ForecastPlan plan, Function<Estimation, Knowledge> knowledge, ForecastResult last, Instant now) {
        ForecastPlan.Scaling scaling = plan.scaling();
        TargetPods pods = scaling == null ? TargetPods.NONE : TargetPods.of(view, scaling.target(), now);
        Brakes.Brake brake = brakes.engaged().orElse(null);
        Map<Key, Publication> published = new HashMap<>();
        List<Decision> decisions = new ArrayList<>();
        int soon = 0;
        for (Estimation estimation : plan.estimations()) {
            Knowledge known = knowledge.apply(estimation);
            var outlook = known.outlook(estimation.raw(), now);
            Publication before = unexpired(last.published().get(estimation.key()), now);
            Forecast fresh = outlook.apply(now, estimation.gap()).orElse(null);
            boolean falls = before != null
                    && (fresh == null || fresh.value() < before.forecast().value());
            boolean held = falls && (brake != null || inOutage(known, now));
            Forecast forecast = before != null && held ? before.forecast() : fresh;
            // What an earlier leader published stands until it expires or the history has been read.
            Publication inherited = known.basis() instanceof Basis.Untrained ? before : null;
            Publication after = forecast != null
                    ? publication(forecast, estimation, scaling, pods, now.plus(config.validity()))
                    : inherited == null
                            ? null
                            : publication(inherited.forecast(), estimation, scaling, pods, inherited.expires());
            if (after != null) {
                published.put(estimation.key(), after);
            }
            decisions.add(new Explanation(plan, estimation, known, now).of(before, after, held ? brake : null));
            if (known.current(now).isPresent()) {
                soon = Math.max(
                        soon,
                        outlook.apply(now, estimation.gap().plus(config.nodeLead()))
                                .map(later -> replicas(later, estimation, scaling, pods))
                                .orElse(0));
            }
        }
        int needed = published.values().stream()
                .mapToInt(Publication::replicas)
                .max()
                .orElse(0);
        return new ForecastResult(
                Map.copyOf(published),
                scaling == null ? 0 : Math.max(scaling.minReplicas(), needed),
                expected(plan, pods, soon, now),
                List.copyOf(decisions));
    }

    private static @Nullable Publication unexpired(@Nullable Publication publication, Instant now) {
        return publication != null && publication.expires().isAfter(now) ? publication : null;
    }

    private static boolean inOutage(Knowledge known, Instant now) {
        Knowledge.Outage outage = known.outage();
        return outage != null && outage.since().plus(Publication.LONGEST_HOLD).isAfter(now);
    }

    private static Publication publication(
            Forecast forecast,
            Estimation estimation,
            ForecastPlan.@Nullable Scaling scaling,
            TargetPods pods,
            Instant expires) {
        return new Publication(forecast, replicas(forecast, estimation, scaling, pods), expires);
    }

    /** Divides the very quantities that an HPA would, so that both routes give the same count. */
    private static int replicas(
            Forecast forecast, Estimation estimation, ForecastPlan.@Nullable Scaling scaling, TargetPods pods) {
        if (scaling == null) {
            return 0;
        }
        BigDecimal total = estimation.metric().inTwinUnits(forecast.value()).value();
        return pods.twinTarget(estimation.metric())
                .map(perPod -> total.divide(perPod.value(), 0, RoundingMode.CEILING)
                        .min(BigDecimal.valueOf(scaling.maxReplicas()))
                        .intValue())
                .map(count -> Math.max(count, scaling.minReplicas()))
                .orElse(0);
    }

    private @Nullable ExpectedPods expected(ForecastPlan plan, TargetPods pods, int soon, Instant now) {
        ForecastPlan.Scaling scaling = plan.scaling();
        return scaling == null || pods.stopped()
                ? null
                : new NextPod(pods.next(), pods.existing())
                        .upTo(soon, plan.source(), scaling.target().id(), now.plus(config.validity()))
                        .orElse(null);
    }
}
