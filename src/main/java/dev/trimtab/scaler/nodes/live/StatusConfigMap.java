package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.incumbent.Heartbeat;
import dev.trimtab.scaler.nodes.NodesPlan;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the status when it changes, and otherwise just often enough to show that the scaler is alive. */
final class StatusConfigMap {
    private static final Duration HEARTBEAT = Duration.ofMinutes(1);
    private static final DateTimeFormatter GO_TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSSSSS '+0000 UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final YAMLMapper yaml = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES, YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
            .build();

    private final Writes writes;
    private final Key key;

    /** Since when each section of each group has had its status. */
    private Map<List<String>, Instant> transitions = Map.of();

    private @Nullable JsonNode written;
    private Instant writtenAt = Instant.MIN;
    private volatile String uid = "";
    private boolean closed;

    StatusConfigMap(Writes writes, Key key) {
        this.writes = writes;
        this.key = key;
    }

    Ref ref() {
        return Kind.CONFIG_MAP.ref(key, uid);
    }

    synchronized void write(NodesPlan.Status status, Instant now) {
        ObjectNode content = StatusDocument.of(status, now);
        if (closed || (content.equals(written) && writtenAt.plus(HEARTBEAT).isAfter(now))) {
            return;
        }
        String time = GO_TIME.format(now);
        ConfigMap configMap = new ConfigMapBuilder()
                .withMetadata(Metadata.of(key)
                        .addToAnnotations(Heartbeat.LAST_UPDATED, time)
                        .addToAnnotations(Heartbeat.UPDATED_BY_TRIMTAB, time)
                        .build())
                .addToData("status", text(Json.object().put("time", time).setAll(dated(content, now))))
                .build();
        WriteResult outcome = writes.patchOrCreate(Kind.CONFIG_MAP, configMap);
        if (outcome instanceof WriteResult.Done(JsonNode stored)) {
            written = content;
            writtenAt = now;
            uid = Fields.uid(stored);
        } else if (outcome instanceof WriteResult.Failed) {
            throw new Failure(outcome.problem());
        }
    }

    /** A status that nobody keeps current would mislead. */
    synchronized void delete() {
        closed = true;
        if (written != null) {
            writes.delete(Kind.CONFIG_MAP, key, uid);
        }
    }

    private ObjectNode dated(ObjectNode content, Instant now) {
        ObjectNode document = content.deepCopy();
        Instant second = now.truncatedTo(ChronoUnit.SECONDS);
        Map<List<String>, Instant> since = new HashMap<>();
        for (JsonNode scope : Stream.concat(
                        Stream.of(document.path("clusterWide")),
                        document.path("nodeGroups").valueStream())
                .toList()) {
            for (String name : List.of("health", "scaleUp", "scaleDown")) {
                ObjectNode section = scope.withObjectProperty(name);
                List<String> state = List.of(
                        scope.path("name").asText(),
                        name,
                        section.path("status").asText());
                Instant began = transitions.getOrDefault(state, second);
                since.put(state, began);
                section.put("lastProbeTime", second.toString()).put("lastTransitionTime", began.toString());
            }
        }
        transitions = since;
        return document;
    }

    private String text(JsonNode document) {
        try {
            return yaml.writeValueAsString(document);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
