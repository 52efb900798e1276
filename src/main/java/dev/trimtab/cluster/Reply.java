package dev.trimtab.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.trimtab.cluster.decode.Json;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the API server answered.
 *
 * @param code the HTTP status, or 0 if no answer came; a write may then have taken effect or not
 * @param body the object, or a Status
 */
public record Reply(int code, JsonNode body) {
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
