package dev.trimtab.scaler.predictive.live;

import dev.trimtab.core.coordination.Expectations;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.predictive.PredictiveScaler;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Twin;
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
            GeneratedHpas hpas,
            Consumer<Key> steer,
            Expectations expectations,
            ForecastGauges gauges,
            Journal journal) {}

    private final ForecastRequests requests;
    private final Forecasts forecasts;
    private final PredictiveScaler policy;
    private final Outlets outlets;
    private final Map<Ref.Id, Set<Key>> shown = new ConcurrentHashMap<>();

    public PublishPass(ForecastRequests requests, Forecasts forecasts, PredictiveScaler policy, Outlets outlets) {
        this.requests = requests;
        this.forecasts = forecasts;
        this.policy = policy;
        this.outlets = outlets;
    }

    @Override
    public Result run(Ref.Id source, Instant now) {
        ForecastRequest request = requests.get(source).orElse(null);
        if (request == null) {
            forget(source);
            return Result.GONE;
        }
        Map<Estimation, Knowledge> known = request.twins().stream()
                .collect(Collectors.toMap(Twin::estimation, twin -> forecasts.knowledge(request, twin, now)));
        ForecastResult last = forecasts
                .verdict(request.source())
                .orElseGet(() -> outlets.report().inherited(request, now));
        ForecastResult verdict =
                policy.decide(request.plan(), estimation -> known.getOrDefault(estimation, Knowledge.NONE), last, now);
        forecasts.decided(request.source(), verdict);
        forecasts.foretell(request, now);

        if (verdict.expected() == null) {
            outlets.expectations().withdraw(source);
        } else {
            outlets.expectations().publish(verdict.expected());
        }
        requests.ihpa(source)
                .filter(outlets.hpas()::outdated)
                .ifPresent(_ -> outlets.steer().accept(source.key()));
        show(source, known.keySet().stream().map(Estimation::key).collect(Collectors.toSet()));
        known.forEach((estimation, knowledge) -> outlets.gauges()
                .set(estimation, knowledge.current(now), verdict.published().get(estimation.key())));
        Result result = Result.of(verdict.decisions())
                .wakeAt(forecasts.nextExpiry(request, now).orElse(null));
        return outlets.report().write(request, verdict, now) ? result : result.andRetry();
    }

    private void forget(Ref.Id source) {
        forecasts.dropVerdict(source);
        outlets.expectations().withdraw(source);
        show(source, Set.of());
        shown.remove(source);
        if (source.kind().equals(PredictiveKinds.IHPA.kind())) {
            outlets.hpas().forget(source.key());
        }
        // One that is only unreadable keeps its Warning.
        if (!requests.exists(source)) {
            outlets.journal().forget(source);
        }
    }

    /** Takes the series and current decisions of metrics that have gone with them. */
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
