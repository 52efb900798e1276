package dev.trimtab.scaler.predictive.live;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.publishing.Publication;
import dev.trimtab.scaler.predictive.source.datadog.DatadogSource;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Provider;
import dev.trimtab.scaler.predictive.spec.Twin;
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

    private final ForecastRequests requests;
    private final Forecasts forecasts;
    private final Sources sources;
    private final Writes writes;
    private final Journal journal;
    private final Duration interval;
    private final Map<Ref.Id, Submitted> submitted = new ConcurrentHashMap<>();

    public SubmissionPass(
            ForecastRequests requests,
            Forecasts forecasts,
            Sources sources,
            Writes writes,
            Journal journal,
            Duration interval) {
        this.requests = requests;
        this.forecasts = forecasts;
        this.sources = sources;
        this.writes = writes;
        this.journal = journal;
        this.interval = interval;
    }

    @Override
    public Result run(Ref.Id source, Instant now) {
        ForecastRequest request = requests.get(source).orElse(null);
        if (request == null || !(request.provider() instanceof Provider.Datadog declared)) {
            submitted.remove(source);
            journal.forget(Scaler.PREDICTIVE, source, TOPIC);
            return Result.GONE;
        }
        Submitted last = submitted.getOrDefault(source, new Submitted(Instant.EPOCH, new HashSet<>()));
        Map<Key, Publication> published =
                forecasts.verdict(request.source()).orElse(ForecastResult.NONE).published();
        if (published.isEmpty()) {
            journal.forget(Scaler.PREDICTIVE, source, TOPIC);
            return Result.NOTHING;
        }
        if (last.time().plus(interval).isAfter(now) || writes.refusal().isPresent()) {
            return Result.NOTHING.wakeAt(now.plus(interval));
        }
        submitted.put(source, new Submitted(now, last.described()));
        try {
            DatadogSource datadog = sources.datadog(request, declared);
            for (Twin twin : request.twins()) {
                Publication publication = published.get(twin.key());
                if (publication != null) {
                    Map<String, Quantity> values = values(twin, publication.forecast());
                    datadog.site()
                            .submit(
                                    datadog.keys(),
                                    values,
                                    Twin.listed(request.tags(twin, requests.clusterUid())),
                                    now);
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
                            request.source(),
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
