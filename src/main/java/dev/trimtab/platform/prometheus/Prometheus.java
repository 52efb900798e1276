package dev.trimtab.platform.prometheus;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Doubles;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.http.JsonReply;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Queries one Prometheus, or anything with its API. Each call blocks, and hands over each series as it arrives. What has
 * been handed over is void if the call then throws {@link QueryFailure}, as it does for an answer that may be partial.
 */
public final class Prometheus {
    /** One series of a reply, oldest sample first. Every value is finite; where Prometheus had none, there is no sample. */
    public record TimeSeries(Map<String, String> labels, List<Sample> samples) {
        public record Sample(Instant time, double value) {}
    }

    /** The server refuses a range of over 11,000 steps. */
    private static final int MOST_STEPS = 10_000;

    private static final int LONGEST_QUOTE = 300;

    /** Take the address from {@link BoundedHttp#address}. The time-out is for each request. */
    public record Config(
            URI address, Credentials credentials, Trust trust, Duration timeout, Map<String, String> headers) {
        public Config withTimeoutOfAtMost(Duration longest) {
            return new Config(address, credentials, trust, Comparators.min(timeout, longest), headers);
        }

        /** Leaves out the headers, which may hold a secret. */
        @Override
        public String toString() {
            return "Prometheus at " + address;
        }
    }

    private final BoundedHttp http;
    private final Config config;

    public Prometheus(Config config) {
        this.config = config;
        this.http = new BoundedHttp("Prometheus", config.address(), config.trust(), config.timeout());
    }

    /** An instant query. A vector gives one sample for each series, and a range selector gives all of them. */
    public void query(String query, Instant time, Consumer<TimeSeries> each) {
        ask("query", query, "&time=" + time.getEpochSecond(), each);
    }

    /** The one number that a query gives now. Any other answer throws {@link QueryFailure}, and a long one is not read to its end. */
    public double number(String query) {
        List<JsonNode> items = new ArrayList<>();
        exchange("query", query, "&timeout=" + config.timeout().toSeconds(), item -> {
            // A scalar comes as two items: its time and its value.
            if (items.size() >= (item.isObject() ? 1 : 2)) {
                throw new QueryFailure("the query gives several series; combine them, as with sum()");
            }
            items.add(item);
        });
        if (items.isEmpty()) {
            throw new QueryFailure("the query gives an empty answer; if that means zero, end it with `or vector(0)`");
        }
        JsonNode value = items.getLast().isObject() ? items.getLast().at("/value/1") : items.getLast();
        if (!value.isTextual()) {
            throw new QueryFailure("the query gives a range or a histogram, not one number");
        }
        Double number = Doubles.tryParse(value.asText());
        if (number == null || !Double.isFinite(number)) {
            throw new QueryFailure("the query gives " + Ascii.truncate(value.asText(), LONGEST_QUOTE, "...")
                    + ", which is not a finite number");
        }
        return number;
    }

    /** Evaluates at {@code start} and each whole-second step up to {@code end}, in as many requests as that takes. A series comes once for each request. */
    public void range(String query, Instant start, Instant end, Duration step, Consumer<TimeSeries> each) {
        long stride = Math.max(1, step.toSeconds());
        for (long from = start.getEpochSecond(); from <= end.getEpochSecond(); from += stride * MOST_STEPS) {
            long to = Math.min(end.getEpochSecond(), from + stride * (MOST_STEPS - 1));
            ask("query_range", query, "&start=" + from + "&end=" + to + "&step=" + stride, each);
        }
    }

    private void ask(String endpoint, String query, String parameters, Consumer<TimeSeries> each) {
        exchange(
                endpoint,
                query,
                parameters,
                item -> Optional.of(series(item))
                        .filter(series -> !series.samples().isEmpty())
                        .ifPresent(each));
    }

    private void exchange(String endpoint, String query, String parameters, Consumer<JsonNode> each) {
        Map<String, String> headers = new HashMap<>(config.headers());
        config.credentials().authorization().ifPresent(value -> headers.put("Authorization", value));
        BoundedHttp.Answer answer = http.get(
                "/api/v1/" + endpoint + "?query="
                        + UrlEscapers.urlFormParameterEscaper().escape(query) + parameters,
                headers,
                new JsonReply.Items("/data/result", each));
        JsonNode body = answer.body();
        JsonNode result = body.at("/data/result");
        if (answer.code() != 200 || !body.path("status").asText().equals("success") || !result.isArray()) {
            throw new QueryFailure(
                    "Prometheus answered HTTP " + answer.code() + detail(answer), answer.seconds("Retry-After"));
        }
        // Part of a total reads as a fall in demand.
        gap(body).ifPresent(why -> {
            throw new QueryFailure(
                    "Prometheus warns that its answer may be partial: " + Ascii.truncate(why, LONGEST_QUOTE, "..."));
        });
    }

    /** VictoriaMetrics sets {@code isPartial}, and the others warn. Advice on a query's wording is no such warning. */
    private static Optional<String> gap(JsonNode body) {
        return body.path("warnings")
                .valueStream()
                .map(JsonNode::asText)
                .filter(warning -> !warning.startsWith("PromQL info"))
                .findFirst()
                .or(() -> Optional.of("isPartial is set")
                        .filter(_ -> body.path("isPartial").asBoolean()));
    }

    private static String detail(BoundedHttp.Answer answer) {
        if (answer.code() / 100 == 3) {
            return ", a redirect, which is not followed";
        }
        if (answer.code() == 401 || answer.code() == 403) {
            // A proxy may quote the credentials that it refused.
            return ": the credentials were refused";
        }
        JsonNode error = answer.body().path("error");
        if (error.isTextual()) {
            return ": " + Ascii.truncate(error.asText(), LONGEST_QUOTE, "...");
        }
        return answer.code() == 200 ? " with something that is no query result" : "";
    }

    private static TimeSeries series(JsonNode series) {
        Stream<JsonNode> points = series.has("value")
                ? Stream.of(series.path("value"))
                : series.path("values").valueStream();
        return new TimeSeries(
                Fields.map(series.path("metric")),
                points.flatMap(point -> sample(point).stream()).toList());
    }

    private static Optional<TimeSeries.Sample> sample(JsonNode point) {
        Double value = Doubles.tryParse(point.path(1).asText());
        return value != null && Double.isFinite(value) && point.path(0).isNumber()
                ? Optional.of(new TimeSeries.Sample(
                        Instant.ofEpochMilli(Math.round(point.path(0).asDouble() * 1000)), value))
                : Optional.empty();
    }
}
