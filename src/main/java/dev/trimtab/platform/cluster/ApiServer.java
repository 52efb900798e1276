package dev.trimtab.platform.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.io.ByteStreams;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.http.JsonReply;
import dev.trimtab.platform.threads.Pulse;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Blocking calls on the Kubernetes client's authenticated transport. Replies are parsed on the caller's thread, never
 * on an event loop, and nothing is retried: the client's own retries would repeat writes and hide a refusal.
 */
public final class ApiServer {
    public static final String JSON = "application/json";

    /** The name under which the API server records the fields that we write. */
    public static final String FIELD_MANAGER = "trimtab";

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(60);
    private static final int PAGE_SIZE = 500;
    private static final int LONGEST_REFUSAL = 64 << 10;

    private final HttpClient http;
    private final String address;

    public ApiServer(KubernetesClient client) {
        this(client.getHttpClient(), client.getConfiguration());
    }

    public ApiServer(HttpClient transport, Config config) {
        this.http = transport
                .newBuilder()
                .tag(new RequestConfigBuilder(config.getRequestConfig())
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .build();
        this.address = config.getMasterUrl().replaceFirst("/$", "");
    }

    public String address() {
        return address;
    }

    /** This server, once it has answered. Throws {@link Failure} if it does not, or does not know us. */
    public ApiServer reached() {
        Reply reply = get("/api", Duration.ofSeconds(10));
        if (!reply.ok()) {
            throw new Failure("cannot reach the API server at " + address + ": " + reply.problem());
        }
        return this;
    }

    public Reply get(String path) {
        return get(path, TIMEOUT);
    }

    public Reply get(String path, Duration timeout) {
        return exchange(request(path), timeout);
    }

    public Reply get(Kind kind, Key key) {
        return get(kind.path(key));
    }

    /** Asks an adapter behind the API server, whose reply can have any size. Its body lacks the items. */
    public Reply get(String path, Duration timeout, JsonReply.Items items) {
        return streamed(request(path), timeout, (code, text) -> new Reply(code, JsonReply.read(text, items, timeout)));
    }

    /**
     * Lists from storage, page by page, and hands over each item as it arrives, since the metrics API knows no pages. The
     * list is complete only if the reply is ok, and its body is then the list's metadata.
     */
    public Reply list(Query query, Consumer<JsonNode> each) {
        return parseList(query, item -> each.accept(SlimTree.read(item, query.unread())));
    }

    /** The same, for a reader that needs no tree of each item. */
    Reply parseList(Query query, ItemReader each) {
        String next = "";
        Reply page;
        do {
            page = page(query, PAGE_SIZE, next, each);
            next = page.ok() ? page.body().path("continue").asText() : "";
        } while (!next.isEmpty());
        return page;
    }

    /** The metadata of a list from storage, which holds the version that storage is at. */
    Reply head(Query query) {
        return page(query.unselected().metadataOnly(), 1, "", JsonParser::skipChildren);
    }

    /** Reads a page of text line by line, since the API server's {@code /metrics} can be larger than a sidecar's heap. */
    public Reply lines(String path, Consumer<String> each) {
        return streamed(request(path).setHeader("Accept", "text/plain"), PAGE_TIMEOUT, (code, text) -> {
            BufferedReader lines = new BufferedReader(new InputStreamReader(text, UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                each.accept(line);
            }
            return Reply.empty(code);
        });
    }

    /** Asks a question by POST, such as a SubjectAccessReview. Nothing is stored. */
    public Reply review(Kind kind, JsonNode question) {
        return send("POST", kind.path(""), JSON, question, TIMEOUT);
    }

    /** For {@code actuation} and the sandbox alone; an architecture test keeps it so. */
    public Reply send(String method, String path, String contentType, JsonNode body, Duration timeout) {
        return exchange(request(path).method(method, contentType, body.toString()), timeout);
    }

    /** Opens a watch. Reading it fails once the deadline has passed. */
    BodyStream watch(String path, String accept, Duration deadline) throws IOException {
        return new BodyStream(http, request(path).setHeader("Accept", accept).build(), deadline);
    }

    /** The innermost cause, which is the one that means something to a reader. */
    static String describe(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof TimeoutException
                ? "no answer in time"
                : Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    }

    private HttpRequest.Builder request(String path) {
        return http.newHttpRequestBuilder().uri(address + path).header("Accept", JSON);
    }

    interface ItemReader {
        /** Reads from the object's first token to its last. */
        void read(JsonParser item) throws IOException;
    }

    private interface BodyReader {
        Reply read(int code, InputStream body) throws IOException;
    }

    private Reply exchange(HttpRequest.Builder request, Duration timeout) {
        CompletableFuture<HttpResponse<byte[]>> answer = http.sendAsync(
                request.timeout(timeout.toMillis(), TimeUnit.MILLISECONDS).build(), byte[].class);
        try {
            return whole(Pulse.get(answer, timeout));
        } catch (ExecutionException | TimeoutException | IOException e) {
            return Reply.none(describe(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Reply.none("interrupted");
        } finally {
            answer.cancel(true);
        }
    }

    private Reply page(Query query, int size, String next, ItemReader each) {
        return streamed(
                request(query.path("limit=" + size + Query.parameter("continue", next)))
                        .setHeader("Accept", query.accept(true)),
                PAGE_TIMEOUT,
                (code, text) -> {
                    JsonNode metadata = items(SlimTree.parser(query.kind(), text), each);
                    return metadata == null ? Reply.none("the reply is not a list") : new Reply(code, metadata);
                });
    }

    private Reply streamed(HttpRequest.Builder request, Duration timeout, BodyReader reader) {
        // Compressed, a list is a twentieth of the bytes that an event loop has to decrypt and copy.
        try (BodyStream body = new BodyStream(
                        http, request.setHeader("Accept-Encoding", "gzip").build(), timeout);
                InputStream text = body.plain()) {
            if (body.code() / 100 != 2) {
                return new Reply(
                        body.code(),
                        whole(body.code(), text.readNBytes(LONGEST_REFUSAL)).body(),
                        body.retryAfter());
            }
            Reply reply = reader.read(body.code(), text);
            // Closing a body before its end would close the connection too.
            ByteStreams.exhaust(ByteStreams.limit(body, LONGEST_REFUSAL));
            return reply;
        } catch (IOException e) {
            return Reply.none(describe(e));
        }
    }

    private static Reply whole(HttpResponse<byte[]> response) throws IOException {
        return response.body() == null ? Reply.empty(response.code()) : whole(response.code(), response.body());
    }

    private static Reply whole(int code, byte[] body) throws IOException {
        try {
            return new Reply(code, Json.MAPPER.readTree(body));
        } catch (IOException e) {
            if (code / 100 == 2) {
                throw e;
            }
            // Proxies and the aggregator send errors as plain text.
            return Reply.empty(code);
        }
    }

    /** Returns the list's metadata. */
    private static @Nullable JsonNode items(JsonParser parser, ItemReader each) throws IOException {
        JsonNode metadata = null;
        try (parser) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (field.equals("items") && value == JsonToken.START_ARRAY) {
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        each.read(parser);
                    }
                } else if (field.equals("metadata")) {
                    metadata = SlimTree.read(parser, Set.of());
                } else {
                    parser.skipChildren();
                }
            }
        }
        return metadata;
    }
}
