package dev.trimtab.scaler.predictive.source.datadog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.UrlEscapers;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.http.JsonReply;
import dev.trimtab.platform.prometheus.BoundedHttp;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.platform.prometheus.Trust;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One Datadog site. Once it says that an organisation's queries are spent, none is sent until they are renewed. */
public final class Datadog {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final Duration USUAL_PAUSE = Duration.ofMinutes(1);
    private static final int LONGEST_QUOTE = 300;

    /** A query asks for a day of five-minute points at most. */
    private static final int MOST_POINTS = 10_000;

    private final BoundedHttp http;
    private final InstantSource clock;
    private final Cache<String, Instant> pausedUntil =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

    public Datadog(URI address, InstantSource clock) {
        this.http = new BoundedHttp("Datadog", address, Trust.SYSTEM, TIMEOUT);
        this.clock = clock;
    }

    /** The sum of all series by the start of each bucket. A null point is left out. */
    NavigableMap<Instant, Double> query(DatadogKeys keys, String query, Instant from, Instant to) {
        Instant paused = pausedUntil.getIfPresent(keys.apiKey());
        if (paused != null && paused.isAfter(clock.instant())) {
            throw throttled(Duration.between(clock.instant(), paused));
        }
        NavigableMap<Instant, Double> totals = new TreeMap<>();
        BoundedHttp.Answer answer = http.get(
                "/api/v1/query?from=" + from.getEpochSecond() + "&to=" + to.getEpochSecond() + "&query="
                        + UrlEscapers.urlFormParameterEscaper().escape(query),
                keys.toRead(),
                new JsonReply.Items("/series", series -> add(series, totals)));
        if (answer.code() == 429
                || answer.headers()
                        .firstValue("X-RateLimit-Remaining")
                        .orElse("")
                        .equals("0")) {
            Duration reset = answer.seconds("X-RateLimit-Reset");
            Duration pause = reset.isZero() ? USUAL_PAUSE : reset;
            pausedUntil.put(keys.apiKey(), clock.instant().plus(pause));
            if (answer.code() == 429) {
                throw throttled(pause);
            }
        }
        if (answer.code() != 200 || !answer.body().path("status").asText().equals("ok")) {
            throw refused(keys, answer);
        }

        totals.entrySet()
                .removeIf(total -> !Double.isFinite(total.getValue())
                        || total.getKey().isAfter(to)
                        || total.getKey().isBefore(from.minus(Duration.ofDays(1))));
        return totals;
    }

    /** Submits one gauge for each name. Throws {@link QueryFailure}. */
    public void submit(DatadogKeys keys, Map<String, Quantity> values, List<String> tags, Instant time) {
        ObjectNode body = Json.object();
        ArrayNode all = body.putArray("series");
        values.forEach((name, value) -> {
            ObjectNode series = all.addObject().put("metric", name).put("type", "gauge");
            series.putArray("points")
                    .addArray()
                    .add(time.getEpochSecond())
                    .add(value.value().doubleValue());
            series.set("tags", Json.tree(tags));
        });
        BoundedHttp.Answer answer = http.send("POST", "/api/v1/series", keys.toSubmit(), body);
        if (answer.code() / 100 != 2) {
            throw refused(keys, answer);
        }
    }

    /** Gives forecasts their base metric's unit, so that charts draw them on one axis. A refusal changes no number, so it is let pass. */
    public void copyUnit(DatadogKeys keys, String base, Collection<String> forecasts) {
        JsonNode described = http.get(metadataOf(base), keys.toRead()).body();
        if (described.hasNonNull("unit")) {
            ObjectNode unit =
                    ((ObjectNode) described).retain("unit", "per_unit").put("type", "gauge");
            forecasts.forEach(name -> http.send("PUT", metadataOf(name), keys.toRead(), unit));
        }
    }

    private static void add(JsonNode series, Map<Instant, Double> totals) {
        series.path("pointlist")
                .valueStream()
                .filter(point -> point.path(0).isNumber() && point.path(1).isNumber())
                .forEach(point -> totals.merge(
                        Instant.ofEpochMilli(point.path(0).asLong()),
                        point.path(1).asDouble(),
                        Double::sum));
        if (totals.size() > MOST_POINTS) {
            throw new QueryFailure("Datadog's reply has points for more than " + MOST_POINTS + " different times");
        }
    }

    private static String metadataOf(String metric) {
        return "/api/v1/metrics/" + Kind.segment(metric);
    }

    private static QueryFailure throttled(Duration pause) {
        return new QueryFailure(
                "Datadog's rate limit is spent (HTTP 429), and no query is sent until it is renewed", pause);
    }

    private static QueryFailure refused(DatadogKeys keys, BoundedHttp.Answer answer) {
        String error =
                answer.body().path("error").asText(answer.body().at("/errors/0").asText());
        return new QueryFailure("Datadog answered HTTP " + answer.code()
                + (error.isEmpty()
                        ? " without a result"
                        : ": " + Ascii.truncate(keys.hiddenIn(error), LONGEST_QUOTE, "...")));
    }
}
