package dev.trimtab.platform.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.io.Closeables;
import com.google.common.primitives.Longs;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.platform.http.JsonReply;
import dev.trimtab.platform.http.Proxies;
import dev.trimtab.platform.threads.Pulse;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** One JSON exchange with a metrics backend or a cloud: limited in time and size, never retried, and never redirected. */
public final class BoundedHttp {

    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** The body is missing where it is not JSON, as from a proxy. */
    public record Answer(int code, HttpHeaders headers, JsonNode body) {
        /** A header that counts seconds, up to an hour; zero if it is absent or says something else. */
        public Duration seconds(String header) {
            long seconds = headers.firstValue(header).map(Longs::tryParse).orElse(0L);
            return Duration.ofSeconds(Math.clamp(seconds, 0, LONGEST_WAIT.toSeconds()));
        }
    }

    private final String name;
    private final URI base;
    private final Duration timeout;

    private final Optional<URI> proxy;
    private final Supplier<HttpClient> client;

    /** The name, such as {@code Prometheus}, is for messages. */
    public BoundedHttp(String name, URI base, Trust trust, Duration timeout) {

        this.name = name;
        this.base = base;
        this.timeout = timeout;
        this.proxy = Proxies.ofThisProcess().towards(base);
        if (proxy.filter(address -> !address.getScheme().equals("http")).isPresent()) {
            throw new BadInput("HTTPS_PROXY and HTTP_PROXY must name an http:// proxy for " + name
                    + ", or NO_PROXY must list " + base.getHost());
        }
        this.client = Suppliers.memoize(() -> newClient(trust));
    }

    /** Reads a flag's address, or throws {@link BadInput} that does not quote it, since it may hold a password. */
    public static URI address(String flag, String text) {
        try {
            URI uri = new URI(text.strip().replaceFirst("/+$", ""));
            if (uri.getRawUserInfo() != null || uri.getRawQuery() != null || uri.getRawFragment() != null) {
                throw new BadInput(flag + " takes no user, password or query in the address");
            }
            if (uri.getHost() != null && ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))) {
                return uri;
            }
        } catch (URISyntaxException _) {
            // Reported below.
        }
        throw new BadInput(flag + " must be an address such as https://host:9090");
    }

    public static boolean allowsHeader(String header, String value) {
        try {
            HttpRequest.newBuilder().header(header, value);
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    public Answer get(String pathAndQuery, Map<String, String> headers) {
        return send("GET", pathAndQuery, headers);
    }

    /** The answer's body lacks these items, which are handed over as they arrive. */
    public Answer get(String pathAndQuery, Map<String, String> headers, JsonReply.Items items) {
        return send("GET", pathAndQuery, headers, HttpRequest.BodyPublishers.noBody(), items);
    }

    public Answer send(String method, String path, Map<String, String> headers) {
        return send(method, path, headers, HttpRequest.BodyPublishers.noBody(), JsonReply.Items.NONE);
    }

    public Answer send(String method, String path, Map<String, String> headers, JsonNode body) {
        Map<String, String> all = new HashMap<>(headers);
        all.put("Content-Type", "application/json");
        return send(method, path, all, HttpRequest.BodyPublishers.ofString(body.toString()), JsonReply.Items.NONE);
    }

    private Answer send(
            String method,
            String path,
            Map<String, String> headers,
            HttpRequest.BodyPublisher body,
            JsonReply.Items items) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).method(method, body);
        headers.forEach((header, value) -> {
            try {
                request.header(header, value);
            } catch (IllegalArgumentException _) {
                // The JDK's message would quote the secret.
                throw new QueryFailure("the " + header + " for " + name + " has characters that no header can hold");
            }
        });
        proxy.map(URI::getUserInfo)
                .ifPresent(login -> request.header(
                        "Proxy-Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))));
        return exchange(request.build(), items);
    }

    private Answer exchange(HttpRequest request, JsonReply.Items items) {
        CompletableFuture<Void> inTime =
                new CompletableFuture<Void>().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<HttpResponse<InputStream>> answer =
                client.get().sendAsync(request, HttpResponse.BodyHandlers.ofInputStream());
        try {
            HttpResponse<InputStream> response = Pulse.get(answer, timeout);
            // A proxy's refusal of a tunnel comes without a body.
            InputStream body = Objects.requireNonNullElseGet(response.body(), InputStream::nullInputStream);
            // Closing a body also ends a read that waits for it.
            var _ = inTime.whenComplete((_, _) -> Closeables.closeQuietly(body));
            return new Answer(response.statusCode(), response.headers(), JsonReply.read(body, items, timeout));
        } catch (TimeoutException | ExecutionException | IOException e) {
            throw new QueryFailure(
                    e instanceof TimeoutException || inTime.isDone()
                            ? name + " did not answer within " + Durations.format(timeout)
                            : "cannot read from " + name + " at " + base + ": " + describe(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new QueryFailure("interrupted while waiting for " + name);
        } finally {
            inTime.complete(null);
            answer.cancel(true);
        }
    }

    private static String describe(Exception failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return failure.getCause() instanceof ConnectException
                ? "no connection"
                : Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    }

    private HttpClient newClient(Trust trust) {

        try {
            return HttpClient.newBuilder()
                    .proxy(proxy.map(address -> ProxySelector.of(
                                    InetSocketAddress.createUnresolved(address.getHost(), address.getPort())))
                            .orElse(HttpClient.Builder.NO_PROXY))
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .sslContext(trust.context())
                    .build();
        } catch (GeneralSecurityException | IOException e) {
            throw new QueryFailure("cannot set up TLS for " + name + ": " + e.getMessage());
        }
    }
}
