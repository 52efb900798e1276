package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the API server answered.
 *
 * @param code the HTTP status, or 0 if no answer came; a write may then have taken effect or not
 * @param body the object, or a Status
 * @param retryAfter how long a list or watch was asked to stay away; zero if it was not
 */
public record Reply(int code, JsonNode body, Duration retryAfter) {
    public Reply(int code, JsonNode body) {
        this(code, body, Duration.ZERO);
    }

    public static Reply none(String why) {
        return new Reply(0, Json.object().put("message", why));
    }

    public static Reply empty(int code) {
        return new Reply(code, MissingNode.getInstance());
    }

    public boolean ok() {
        return code / 100 == 2;
    }

    public boolean notFound() {
        return code == 404;
    }

    public boolean conflict() {
        return code == 409;
    }

    /** Whether the API server was busy, failing or out of reach, which says nothing about the request. */
    public boolean unavailable() {
        return code == 0 || code == 429 || code >= 500;
    }

    /** Why it failed, in the server's words, with the causes that it lists, such as a budget's name. */
    public String problem() {
        String message = body.path("message").asText("HTTP " + code);
        return Stream.concat(
                        Stream.of(message),
                        body.path("details")
                                .path("causes")
                                .valueStream()
                                .map(cause -> cause.path("message").asText())
                                .filter(cause -> !message.contains(cause)))
                .collect(Collectors.joining(" "));
    }
}
