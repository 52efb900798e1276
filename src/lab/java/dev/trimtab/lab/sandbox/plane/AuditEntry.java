package dev.trimtab.lab.sandbox.plane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A request that the API server has answered, from its audit log.
 *
 * @param resource as RBAC names it, without the group: {@code pods/eviction}
 * @param body what was sent; missing for Secrets
 */
public record AuditEntry(
        Instant time, String user, String verb, String resource, Key key, int code, boolean dryRun, JsonNode body) {
    static final String LOG = "audit.log";

    static List<AuditEntry> readAll(Path log) {
        try {
            String text = new String(Files.readAllBytes(log), UTF_8);
            List<AuditEntry> writes = new ArrayList<>();
            // The last line may be half written.
            for (String line :
                    text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
                writes.add(of(Json.MAPPER.readTree(line)));
            }
            return writes;
        } catch (IOException e) {
            throw new Failure("cannot read the audit log; was the sandbox started with one? " + e, e);
        }
    }

    public static AuditEntry of(JsonNode event) {
        JsonNode object = event.path("objectRef");
        return new AuditEntry(
                Instant.parse(event.path("requestReceivedTimestamp").asText()),
                event.at("/user/username").asText(),
                event.path("verb").asText(),
                object.path("resource").asText()
                        + (object.has("subresource")
                                ? "/" + object.path("subresource").asText()
                                : ""),
                new Key(object.path("namespace").asText(), object.path("name").asText()),
                event.at("/responseStatus/code").asInt(),
                event.path("requestURI").asText().contains("dryRun="),
                event.path("requestObject"));
    }
}
