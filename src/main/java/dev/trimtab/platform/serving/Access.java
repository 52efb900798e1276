package dev.trimtab.platform.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.RateLimiter;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.http.HttpServerRequest;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Delegated authentication and authorisation: the API server says who calls, and whether they may. */
public final class Access {
    private static final Kind TOKEN_REVIEW = new Kind("authentication.k8s.io/v1", "TokenReview", "tokenreviews");

    /** The API server's own probes, some of which come without any group. */
    private static final Set<String> AGGREGATORS = Set.of("system:kube-aggregator", "system:aggregator");

    /** What a request asks for. */
    public sealed interface Right {
        record ToList(String group, String version, String resource, String namespace) implements Right {}

        record ToDiscover(String path) implements Right {}
    }

    /** The HTTP status, and the reason and message of the Status that goes with it. */
    public record Refusal(int code, String reason, String message) {}

    private record Question(Caller caller, Right right) {}

    private final ApiServer api;
    private final Supplier<ClientAuthentication> trust;
    private final Cache<Question, Boolean> answers = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(10))
            .maximumSize(4096)
            .build();

    /** By the token's digest. Anybody can send tokens, so few of them a second are passed on to the API server. */
    private final Cache<HashCode, Optional<Caller>> bearers = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .maximumSize(256)
            .build();

    private final RateLimiter tokenReviews = RateLimiter.create(5);

    public Access(ApiServer api, Supplier<ClientAuthentication> trust) {
        this.api = api;
        this.trust = trust;
    }

    /** Empty if the request may go on. It can block, so it is not for an event loop. */
    public Optional<Refusal> check(HttpServerRequest request, Right right) {
        return Caller.of(trust.get(), certificates(request), request.headers())
                .map(caller -> authorise(caller, right))
                .orElseGet(() ->
                        Optional.of(new Refusal(401, "Unauthorized", "Only the API server's front proxy may call")));
    }

    /** Whether RBAC lets the holder of this bearer token get a path. It can block. */
    public boolean allowsBearer(String token, String path) {
        HashCode digest = Hashing.sha256().hashString(token, UTF_8);
        if (bearers.getIfPresent(digest) == null && tokenReviews.tryAcquire(Duration.ofSeconds(1))) {
            ObjectNode review =
                    Json.object().put("apiVersion", TOKEN_REVIEW.apiVersion()).put("kind", TOKEN_REVIEW.kind());
            review.putObject("spec").put("token", token);
            Reply reply = api.review(TOKEN_REVIEW, review);
            if (reply.ok()) {
                bearers.put(digest, Caller.reviewed(reply.body().path("status")));
            }
        }
        return Objects.requireNonNullElse(bearers.getIfPresent(digest), Optional.<Caller>empty())
                .filter(caller -> authorise(caller, new Right.ToDiscover(path)).isEmpty())
                .isPresent();
    }

    Optional<Refusal> authorise(Caller caller, Right right) {
        if (caller.groups().contains("system:masters")
                || (right instanceof Right.ToDiscover && AGGREGATORS.contains(caller.user()))) {
            return Optional.empty();
        }
        Question question = new Question(caller, right);
        Boolean allowed = answers.getIfPresent(question);
        if (allowed == null) {
            Reply reply = api.review(Kind.ACCESS_REVIEW, review(question));
            if (!reply.ok()) {
                return Optional.of(new Refusal(
                        503, "ServiceUnavailable", "Cannot ask what the caller may do: " + reply.problem()));
            }
            allowed = reply.body().at("/status/allowed").asBoolean();
            answers.put(question, allowed);
        }
        return allowed
                ? Optional.empty()
                : Optional.of(
                        new Refusal(403, "Forbidden", "User \"" + caller.user() + "\" cannot " + describe(right)));
    }

    private static List<Certificate> certificates(HttpServerRequest request) {
        try {
            return Objects.requireNonNullElse(request.connection().peerCertificates(), List.of());
        } catch (SSLPeerUnverifiedException _) {
            return List.of();
        }
    }

    private static JsonNode review(Question question) {
        ObjectNode review =
                Json.object().put("apiVersion", Kind.ACCESS_REVIEW.apiVersion()).put("kind", Kind.ACCESS_REVIEW.kind());
        Caller caller = question.caller();
        ObjectNode spec = review.putObject("spec").put("user", caller.user()).put("uid", caller.uid());
        spec.set("groups", Json.tree(caller.groups()));
        spec.set("extra", Json.tree(caller.extra()));
        switch (question.right()) {
            case Right.ToList list ->
                spec.putObject("resourceAttributes")
                        .put("verb", "list")
                        .put("group", list.group())
                        .put("version", list.version())
                        .put("resource", list.resource())
                        .put("namespace", list.namespace());
            case Right.ToDiscover(String path) ->
                spec.putObject("nonResourceAttributes").put("verb", "get").put("path", path);
        }
        return review;
    }

    private static String describe(Right right) {
        return switch (right) {
            case Right.ToList list ->
                "list " + list.resource() + " in API group " + list.group() + " in namespace " + list.namespace();
            case Right.ToDiscover(String path) -> "get " + path;
        };
    }
}
