package dev.trimtab.prometheus;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Doubles;
import dev.trimtab.cluster.decode.Fields;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Queries one Prometheus, or anything with its API. Each call blocks, and throws {@link QueryFailure}. */
public final class Prometheus {
    /** The server refuses a range of over 11,000 steps. */
    private static final int MOST_STEPS = 10_000;

    private static final int LONGEST_QUOTE = 300;

    /** Take the address from {@link BoundedHttp#address}. The time-out is for each request. */
    public record Config(
            URI address, Credentials credentials, Trust trust, Duration timeout, Map<String, String> headers) {
        /** Leaves out the headers, which may hold a secret. */
        @Override
        public String toString() {
            return "Prometheus at " + address;
        }
    }

    /** With warnings, the data may be partial. */
    public record Result(List<TimeSeries> series, List<String> warnings) {}

    private final BoundedHttp http;
    private final Config config;

    public Prometheus(Config config) {
        this.config = config;
        this.http = new BoundedHttp("Prometheus", config.address(), config.trust(), config.timeout());
    }

    /** An instant query. A vector gives one sample for each series, and a range selector gives all of them. */
    public Result query(String query, Instant time) {
        return ask("query", query, "&time=" + time.getEpochSecond());
    }

    /** Evaluates at {@code start} and each whole-second step up to {@code end}, in as many requests as that takes. */
    public Result range(String query, Instant start, Instant end, Duration step) {
        long stride = Math.max(1, step.toSeconds());
        Map<Map<String, String>, List<TimeSeries.Sample>> joined = new LinkedHashMap<>();
        Set<String> warnings = new LinkedHashSet<>();
        for (long from = start.getEpochSecond(); from <= end.getEpochSecond(); from += stride * MOST_STEPS) {
            long to = Math.min(end.getEpochSecond(), from + stride * (MOST_STEPS - 1));
            Result part = ask("query_range", query, "&start=" + from + "&end=" + to + "&step=" + stride);
            part.series()
                    .forEach(series -> joined.computeIfAbsent(series.labels(), _ -> new ArrayList<>())
                            .addAll(series.samples()));
            warnings.addAll(part.warnings());
        }
        return new Result(
                joined.entrySet().stream()
                        .map(series -> new TimeSeries(series.getKey(), List.copyOf(series.getValue())))
                        .toList(),
                List.copyOf(warnings));
    }

    private Result ask(String endpoint, String query, String parameters) {
        Map<String, String> headers = new HashMap<>(config.headers());
        config.credentials().authorization().ifPresent(value -> headers.put("Authorization", value));
        BoundedHttp.Answer answer = http.get(
                "/api/v1/" + endpoint + "?query="
                        + UrlEscapers.urlFormParameterEscaper().escape(query) + parameters,
                headers);
        JsonNode body = answer.body();
        JsonNode result = body.at("/data/result");
        if (answer.code() != 200 || !body.path("status").asText().equals("success") || !result.isArray()) {
            throw new QueryFailure(
                    "Prometheus answered HTTP " + answer.code() + detail(answer), answer.seconds("Retry-After"));
        }
        return new Result(
                result.valueStream()
                        .map(Prometheus::series)
                        .filter(series -> !series.samples().isEmpty())
                        .toList(),
                Fields.texts(body.path("warnings")));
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
