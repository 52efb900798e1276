package dev.trimtab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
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

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int PAGE_SIZE = 500;

    private final HttpClient http;
    private final String address;

    public ApiServer(KubernetesClient client) {
        this.http = client.getHttpClient()
                .newBuilder()
                .tag(new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .build();
        this.address = client.getMasterUrl().toString().replaceFirst("/$", "");
    }

    public String address() {
        return address;
    }

    public Reply get(String path) {
        return get(path, TIMEOUT);
    }

    public Reply get(String path, Duration timeout) {
        return exchange(request(path), timeout, ApiServer::whole);
    }

    public Reply get(Kind kind, Key key) {
        return get(kind.path(key));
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
            page = page(query, next, each);
            next = page.ok() ? page.body().path("continue").asText() : "";
        } while (!next.isEmpty());
        return page;
    }

    /** Reads a page of text, such as {@code /metrics}, line by line. */
    public Reply lines(String path, Consumer<String> each) {
        return exchange(request(path).setHeader("Accept", "text/plain"), TIMEOUT, response -> {
            if (!response.isSuccessful() || response.body() == null) {
                return whole(response);
            }
            ByteSource.wrap(response.body()).asCharSource(UTF_8).forEachLine(each);
            return Reply.empty(response.code());
        });
    }

    /** Asks a question by POST, such as a SubjectAccessReview. Nothing is stored. */
    public Reply review(Kind kind, JsonNode question) {
        return send("POST", kind.path(""), JSON, question, TIMEOUT);
    }

    /** For {@code actuation} and the sandbox alone; an architecture test keeps it so. */
    public Reply send(String method, String path, String contentType, JsonNode body, Duration timeout) {
        return exchange(request(path).method(method, contentType, body.toString()), timeout, ApiServer::whole);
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

    private interface Reader {
        Reply read(HttpResponse<byte[]> response) throws IOException;
    }

    private Reply exchange(HttpRequest.Builder request, Duration timeout, Reader reader) {
        CompletableFuture<HttpResponse<byte[]>> answer = http.sendAsync(
                request.timeout(timeout.toMillis(), TimeUnit.MILLISECONDS).build(), byte[].class);
        try {
            return reader.read(answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
        } catch (ExecutionException | TimeoutException | IOException e) {
            return Reply.none(describe(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Reply.none("interrupted");
        } finally {
            answer.cancel(true);
        }
    }

    private Reply page(Query query, String next, ItemReader each) {
        // Compressed, a list is a twentieth of the bytes that an event loop has to decrypt and copy.
        HttpRequest request = request(query.path("limit=" + PAGE_SIZE + Query.parameter("continue", next)))
                .setHeader("Accept", query.accept(true))
                .setHeader("Accept-Encoding", "gzip")
                .build();
        try (BodyStream body = new BodyStream(http, request, TIMEOUT.multipliedBy(2));
                InputStream text = body.plain()) {
            if (body.code() / 100 != 2) {
                return whole(body.code(), text.readAllBytes());
            }
            JsonNode metadata = items(text, each);
            // Closing a body before its end would close the connection too.
            ByteStreams.exhaust(body);
            return metadata == null ? Reply.none("the reply is not a list") : new Reply(body.code(), metadata);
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
    private static @Nullable JsonNode items(InputStream body, ItemReader each) throws IOException {
        JsonNode metadata = null;
        try (JsonParser parser = Json.MAPPER.createParser(body).disable(JsonParser.Feature.AUTO_CLOSE_SOURCE)) {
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
