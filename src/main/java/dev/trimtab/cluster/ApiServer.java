package dev.trimtab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.io.ByteSource;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Blocking calls on the Kubernetes client's authenticated transport. Replies are parsed on the caller's thread, never
 * on an event loop, and nothing is retried: the client's own retries would repeat writes and hide a refusal.
 */
public final class ApiServer {
    public static final String JSON = "application/json";

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int PAGE_SIZE = 250;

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
     * Lists from storage, page by page, and hands over one item at a time. The list is complete only if the reply is
     * ok, and its body is then the list's metadata.
     */
    public Reply list(Query query, Consumer<JsonNode> each) {
        String next = "";
        Reply page;
        do {
            HttpRequest.Builder request = request(query.path("limit=" + PAGE_SIZE + Query.parameter("continue", next)))
                    .setHeader("Accept", query.accept(true));
            page = exchange(
                    request,
                    TIMEOUT.multipliedBy(2),
                    response -> response.isSuccessful() ? items(response, each) : whole(response));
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
    WatchStream watch(String path, String accept, Duration deadline) throws IOException {
        return new WatchStream(http, request(path).setHeader("Accept", accept).build(), deadline);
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

    private static Reply whole(HttpResponse<byte[]> response) throws IOException {
        try {
            return response.body() == null
                    ? Reply.empty(response.code())
                    : new Reply(response.code(), Json.MAPPER.readTree(response.body()));
        } catch (IOException e) {
            if (response.isSuccessful()) {
                throw e;
            }
            // Proxies and the aggregator send errors as plain text.
            return Reply.empty(response.code());
        }
    }

    private static Reply items(HttpResponse<byte[]> response, Consumer<JsonNode> each) throws IOException {
        JsonNode metadata = null;
        try (JsonParser parser = Json.MAPPER.createParser(response.body())) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (field.equals("items") && value == JsonToken.START_ARRAY) {
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        each.accept(SlimTree.read(parser));
                    }
                } else if (field.equals("metadata")) {
                    metadata = SlimTree.read(parser);
                } else {
                    parser.skipChildren();
                }
            }
        }
        return metadata == null ? Reply.none("the reply is not a list") : new Reply(response.code(), metadata);
    }
}
