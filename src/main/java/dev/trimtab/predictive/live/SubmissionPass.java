package dev.trimtab.predictive.live;

import dev.trimtab.actuation.Writes;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Ref;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.Publication;
import dev.trimtab.predictive.Verdict;
import dev.trimtab.predictive.forecast.Forecast;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Provider;
import dev.trimtab.predictive.live.objects.Twin;
import dev.trimtab.predictive.source.datadog.DatadogSource;
import dev.trimtab.prometheus.QueryFailure;
import dev.trimtab.reporting.Journal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Submits an order's forecasts to Datadog, if that is its provider, where users' charts and monitors read them. */
public final class SubmissionPass implements Pass<Ref.Id> {
    private static final String TOPIC = "submission";

    private record Submitted(Instant time, Set<String> described) {}

    private final Orders orders;
    private final Forecasts forecasts;
    private final Sources sources;
    private final Writes writes;
    private final Journal journal;
    private final Duration interval;
    private final Map<Ref.Id, Submitted> submitted = new ConcurrentHashMap<>();

    public SubmissionPass(
            Orders orders, Forecasts forecasts, Sources sources, Writes writes, Journal journal, Duration interval) {
        this.orders = orders;
        this.forecasts = forecasts;
        this.sources = sources;
        this.writes = writes;
        this.journal = journal;
        this.interval = interval;
    }

    @Override
    public Result run(Ref.Id source, Instant now) {
        Order order = orders.get(source).orElse(null);
        if (order == null || !(order.provider() instanceof Provider.Datadog declared)) {
            submitted.remove(source);
            journal.forget(Scaler.PREDICTIVE, source, TOPIC);
            return Result.GONE;
        }
        Submitted last = submitted.getOrDefault(source, new Submitted(Instant.EPOCH, new HashSet<>()));
        Map<Key, Publication> published =
                forecasts.verdict(order.source()).orElse(Verdict.NONE).published();
        if (published.isEmpty()) {
            journal.forget(Scaler.PREDICTIVE, source, TOPIC);
            return Result.NOTHING;
        }
        if (last.time().plus(interval).isAfter(now) || writes.refusal().isPresent()) {
            return Result.NOTHING.wakeAt(now.plus(interval));
        }
        submitted.put(source, new Submitted(now, last.described()));
        try {
            DatadogSource datadog = sources.datadog(order, declared);
            for (Twin twin : order.twins()) {
                Publication publication = published.get(twin.key());
                if (publication != null) {
                    Map<String, Quantity> values = values(twin, publication.forecast());
                    datadog.site()
                            .submit(datadog.keys(), values, Twin.listed(order.tags(twin, orders.clusterUid())), now);
                    if (last.described().add(twin.name())
                            && twin.metric().baseName().matches("\\w[\\w.-]*")) {
                        datadog.site().copyUnit(datadog.keys(), twin.metric().baseName(), values.keySet());
                    }
                }
            }
            journal.forget(Scaler.PREDICTIVE, source, TOPIC);
            return Result.NOTHING.wakeAt(now.plus(interval));
        } catch (QueryFailure e) {
            return Result.of(Decision.hold(
                            now,
                            Scaler.PREDICTIVE,
                            order.source(),
                            PredictiveReason.SUBMISSION_FAILED,
                            "Forecasts scale as usual, but do not reach Datadog: " + e.getMessage())
                    .onTopic(TOPIC)
                    .until(now.plus(interval))
                    .asWarning());
        }
    }

    private static Map<String, Quantity> values(Twin twin, Forecast forecast) {
        Map<String, Quantity> values = new TreeMap<>();
        Map.of("", forecast.value(), ".raw", forecast.raw(), ".lower", forecast.lower(), ".upper", forecast.upper())
                .forEach((suffix, value) ->
                        values.put(twin.name() + suffix, twin.metric().inTwinUnits(value)));
        return values;
    }
}
