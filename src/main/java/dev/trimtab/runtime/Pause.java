package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Key;
import java.time.Instant;

/** A pause, as ConfigMap {@code trimtab-pause} stores it. It lasts for as long as that exists. */
public record Pause(Instant since, String reason) {
    public static Key key(String namespace) {
        return new Key(namespace, "trimtab-pause");
    }

    public static Pause read(JsonNode configMap) {
        return new Pause(
                Fields.time(configMap.at("/metadata/creationTimestamp")),
                configMap.at("/data/reason").asText(""));
    }

    public String describe() {
        return "Paused since " + since + (reason.isEmpty() ? "" : " (" + reason + ")")
                + ": nothing shrinks or is evicted until `trimtab resume`";
    }
}
