package dev.trimtab.serving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Json;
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
    private static final Kind REVIEW =
            new Kind("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews");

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

    Optional<Refusal> authorise(Caller caller, Right right) {
        if (caller.groups().contains("system:masters")
                || (right instanceof Right.ToDiscover && AGGREGATORS.contains(caller.user()))) {
            return Optional.empty();
        }
        Question question = new Question(caller, right);
        Boolean allowed = answers.getIfPresent(question);
        if (allowed == null) {
            Reply reply = api.review(REVIEW, review(question));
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
        ObjectNode review = Json.object().put("apiVersion", REVIEW.apiVersion()).put("kind", REVIEW.kind());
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
