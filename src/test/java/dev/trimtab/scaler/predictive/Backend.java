package dev.trimtab.scaler.predictive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A stand-in on loopback for Prometheus's {@code query_range} and for Datadog's query, series and metadata calls. */
public final class Backend implements AutoCloseable {
    /** The names of headers are in lower case. */
    public record Call(
            String method, String path, Map<String, String> parameters, Map<String, String> headers, String body) {
        public String query() {
            return parameters.getOrDefault("query", "");
        }
    }

    public record Response(int code, Map<String, String> headers, String body) {}

    private static final Pattern ROLLUP = Pattern.compile("rollup\\(avg,(\\d+)\\)");

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final Map<String, Function<Call, Response>> answers = new ConcurrentHashMap<>();

    public Backend() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** Answers queries that contain the text with a function of Unix seconds. Any other query finds no series. */
    public void serve(String text, LongToDoubleFunction values) {
        answer(text, call -> series(call, values));
    }

    public void answer(String text, Function<Call, Response> answer) {
        answers.put(text, answer);
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public List<Call> queries(String text) {
        return calls.stream().filter(call -> call.query().contains(text)).toList();
    }

    public static Response noSeries(Call call) {
        return ok(
                call.path().endsWith("/query_range")
                        ? "{\"status\": \"success\", \"data\": {\"resultType\": \"matrix\", \"result\": []}}"
                        : "{\"status\": \"ok\", \"series\": []}");
    }

    public static Response ok(String body) {
        return new Response(200, Map.of(), body);
    }

    /** NaN goes out as each API sends it: as {@code "NaN"}, or as null. */
    public static Response series(Call call, LongToDoubleFunction values) {
        Matcher rollup = ROLLUP.matcher(call.query());
        if (rollup.find()) {
            long step = Long.parseLong(rollup.group(1));
            return ok(times(Math.ceilDiv(number(call, "from"), step) * step, number(call, "to"), step)
                    .mapToObj(time -> "[" + time * 1000.0 + ","
                            + (Double.isNaN(values.applyAsDouble(time)) ? null : values.applyAsDouble(time)) + "]")
                    .collect(Collectors.joining(",", "{\"status\": \"ok\", \"series\": [{\"pointlist\": [", "]}]}")));
        }
        return ok(times(number(call, "start"), number(call, "end"), number(call, "step"))
                .mapToObj(time -> "[" + time + ",\"" + values.applyAsDouble(time) + "\"]")
                .collect(Collectors.joining(
                        ",",
                        "{\"status\": \"success\", \"data\": {\"result\": [{\"metric\": {}, \"values\": [",
                        "]}]}}")));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static LongStream times(long from, long to, long step) {
        return LongStream.iterate(from, time -> time <= to, time -> time + step);
    }

    private static long number(Call call, String parameter) {
        return Long.parseLong(call.parameters().get(parameter));
    }

    private void handle(HttpExchange exchange) throws IOException {
        Map<String, String> parameters = Arrays.stream(
                        Objects.toString(exchange.getRequestURI().getRawQuery(), "")
                                .split("&"))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
        Map<String, String> headers = exchange.getRequestHeaders().entrySet().stream()
                .collect(Collectors.toMap(
                        header -> header.getKey().toLowerCase(Locale.ROOT),
                        header -> header.getValue().getFirst()));
        Call call = new Call(
                exchange.getRequestMethod(),
                exchange.getRequestURI().getPath(),
                parameters,
                headers,
                new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        calls.add(call);
        Response response = switch (call.path()) {
            case "/api/v1/series" -> new Response(202, Map.of(), "{\"status\": \"ok\"}");
            case "/api/v1/query", "/api/v1/query_range" ->
                answers.entrySet().stream()
                        .filter(answer -> call.query().contains(answer.getKey()))
                        .findFirst()
                        .map(answer -> answer.getValue().apply(call))
                        .orElseGet(() -> noSeries(call));
            default -> ok("{\"type\": \"rate\", \"unit\": \"request\", \"per_unit\": \"second\"}");
        };
        try (exchange) {
            response.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(response.code(), 0);
            exchange.getResponseBody().write(response.body().getBytes(UTF_8));
        }
    }
}
