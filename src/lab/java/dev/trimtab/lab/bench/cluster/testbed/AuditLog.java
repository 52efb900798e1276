package dev.trimtab.lab.bench.cluster.testbed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.AuditEntry;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The real API server's record of every request by the programs that are measured. */
final class AuditLog {
    private static final String POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            omitManagedFields: true
            rules:
            - {level: Metadata, users: [%1$s], verbs: [get, list, watch]}
            - {level: Metadata, users: [%1$s], resources: [{group: "", resources: [secrets]}]}
            - {level: RequestResponse, users: [%1$s]}
            """.formatted(Account.TRIMTAB.user() + ", " + Account.KUBERNETES.user());

    private final Workspace workspace;
    private final Path file;
    private final List<Request> requests = new ArrayList<>();
    private long position;

    AuditLog(Workspace workspace) {
        this.workspace = workspace;
        this.file = workspace.directory().resolve("requests.log");
    }

    List<String> flags() {
        return List.of(
                "--audit-policy-file=" + workspace.write("requests.yaml", POLICY),
                "--audit-log-path=" + file,
                "--audit-log-maxsize=100000");
    }

    /** All so far. Only what is new since the last call is parsed. */
    synchronized List<Request> read() {
        try {
            if (Files.exists(file)) {
                String text = new String(
                        MoreFiles.asByteSource(file)
                                .slice(position, Long.MAX_VALUE)
                                .read(),
                        ISO_8859_1);
                // The last line may be half written.
                int whole = text.lastIndexOf('\n') + 1;
                position += whole;
                for (String line : text.substring(0, whole).lines().toList()) {
                    add(Json.MAPPER.readTree(line.getBytes(ISO_8859_1)));
                }
            }
        } catch (IOException e) {
            throw new Failure("cannot read the API server's audit log: " + e.getMessage(), e);
        }
        return List.copyOf(requests);
    }

    private void add(JsonNode event) {
        String verb = event.path("verb").asText();
        if (verb.equals("watch") != event.path("stage").asText().equals("ResponseStarted")) {
            return;
        }
        AuditEntry entry = AuditEntry.of(event);
        requests.add(new Request(
                entry.time(),
                Instant.parse(event.path("stageTimestamp").asText()),
                entry.user(),
                verb,
                Fields.text(event.at("/objectRef/apiGroup")),
                entry.resource(),
                entry.key(),
                entry.code(),
                event.at("/responseObject/metadata/resourceVersion").asLong()));
    }
}
