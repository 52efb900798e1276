package dev.trimtab.predictive.live;

import dev.trimtab.coordination.Expectations;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.predictive.Estimation;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.PredictivePolicy;
import dev.trimtab.predictive.Verdict;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Twin;
import dev.trimtab.reporting.Journal;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs the policy for one order, and hands its verdict to statuses, the HPA and the node scaler. */
public final class PublishPass implements Pass<Ref.Id> {
    /** Where a verdict goes. {@code steer} asks for an IHPA to be reconciled. */
    public record Outlets(
            StatusReport report,
            Steerer steerer,
            Consumer<Key> steer,
            Expectations expectations,
            ForecastGauges gauges,
            Journal journal) {}

    private final Orders orders;
    private final Forecasts forecasts;
    private final PredictivePolicy policy;
    private final Outlets outlets;
    private final Map<Ref.Id, Set<Key>> shown = new ConcurrentHashMap<>();

    public PublishPass(Orders orders, Forecasts forecasts, PredictivePolicy policy, Outlets outlets) {
        this.orders = orders;
        this.forecasts = forecasts;
        this.policy = policy;
        this.outlets = outlets;
    }

    @Override
    public Result run(Ref.Id source, Instant now) {
        Order order = orders.get(source).orElse(null);
        if (order == null) {
            forget(source);
            return Result.GONE;
        }
        Map<Estimation, Knowledge> known = order.twins().stream()
                .collect(Collectors.toMap(Twin::estimation, twin -> forecasts.knowledge(order, twin, now)));
        Verdict last = forecasts
                .verdict(order.source())
                .orElseGet(() -> outlets.report().inherited(order, now));
        Verdict verdict =
                policy.decide(order.plan(), estimation -> known.getOrDefault(estimation, Knowledge.NONE), last, now);
        forecasts.decided(order.source(), verdict);

        if (verdict.expected() == null) {
            outlets.expectations().withdraw(source);
        } else {
            outlets.expectations().publish(verdict.expected());
        }
        orders.ihpa(source)
                .filter(outlets.steerer()::offCourse)
                .ifPresent(_ -> outlets.steer().accept(source.key()));
        show(source, known.keySet().stream().map(Estimation::key).collect(Collectors.toSet()));
        known.forEach((estimation, knowledge) -> outlets.gauges()
                .set(estimation, knowledge.current(now), verdict.published().get(estimation.key())));
        Result result = Result.of(verdict.decisions())
                .wakeAt(forecasts.nextExpiry(order, now).orElse(null));
        return outlets.report().write(order, verdict, now) ? result : result.andRetry();
    }

    private void forget(Ref.Id source) {
        forecasts.dropVerdict(source);
        outlets.expectations().withdraw(source);
        show(source, Set.of());
        shown.remove(source);
        if (source.kind().equals(Kinds.IHPA.kind())) {
            outlets.steerer().forget(source.key());
        }
        // One that is only unreadable keeps its Warning.
        if (!orders.exists(source)) {
            outlets.journal().forget(source);
        }
    }

    /** Takes the series and standing decisions of metrics that have gone with them. */
    private void show(Ref.Id source, Set<Key> estimators) {
        Objects.requireNonNullElse(shown.put(source, estimators), Set.<Key>of()).stream()
                .filter(key -> !estimators.contains(key))
                .forEach(key -> {
                    outlets.gauges().drop(key);
                    outlets.journal().forget(Scaler.PREDICTIVE, source, key.name());
                    outlets.journal().forget(Scaler.PREDICTIVE, source, TrainingPass.topicOf(key));
                });
    }
}
