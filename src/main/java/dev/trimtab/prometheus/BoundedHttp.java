package dev.trimtab.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.http.Proxies;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Durations;
import java.io.IOException;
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
import org.jspecify.annotations.Nullable;

/** One JSON exchange with a metrics backend or a cloud: limited in time and size, never retried, and never redirected. */
public final class BoundedHttp {
    public static final int LARGEST_REPLY_MIB = 32;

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
    private final int largestReplyMib;
    private final Optional<URI> proxy;
    private final Supplier<HttpClient> client;

    /** The name, such as {@code Prometheus}, is for messages. */
    public BoundedHttp(String name, URI base, Trust trust, Duration timeout) {
        this(name, base, trust, timeout, LARGEST_REPLY_MIB);
    }

    public BoundedHttp(String name, URI base, Trust trust, Duration timeout, int largestReplyMib) {
        this.largestReplyMib = largestReplyMib;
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

    public Answer send(String method, String path, Map<String, String> headers) {
        return send(method, path, headers, HttpRequest.BodyPublishers.noBody());
    }

    public Answer send(String method, String path, Map<String, String> headers, JsonNode body) {
        Map<String, String> all = new HashMap<>(headers);
        all.put("Content-Type", "application/json");
        return send(method, path, all, HttpRequest.BodyPublishers.ofString(body.toString()));
    }

    private Answer send(String method, String path, Map<String, String> headers, HttpRequest.BodyPublisher body) {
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
        CompletableFuture<HttpResponse<byte[]>> answer = client.get()
                .sendAsync(
                        request.build(),
                        HttpResponse.BodyHandlers.limiting(
                                HttpResponse.BodyHandlers.ofByteArray(), (long) largestReplyMib << 20));
        try {
            HttpResponse<byte[]> response = answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Answer(response.statusCode(), response.headers(), json(response.body()));
        } catch (TimeoutException _) {
            throw new QueryFailure(name + " did not answer within " + Durations.format(timeout));
        } catch (ExecutionException e) {
            throw new QueryFailure("cannot read from " + name + " at " + base + ": " + describe(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new QueryFailure("interrupted while waiting for " + name);
        } finally {
            answer.cancel(true);
        }
    }

    private String describe(ExecutionException failure) {
        if (failure.getCause() instanceof ConnectException) {
            return "no connection";
        }
        Throwable cause = Throwables.getRootCause(failure);
        String message = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
        return message.contains("exceeds capacity") ? "the reply is larger than " + largestReplyMib + " MiB" : message;
    }

    /** A proxy's refusal of a tunnel comes without a body. */
    private static JsonNode json(byte @Nullable [] body) {
        try {
            return body == null ? MissingNode.getInstance() : Json.MAPPER.readTree(body);
        } catch (IOException _) {
            return MissingNode.getInstance();
        }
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
