package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Key;
import java.time.Instant;

/** A pause, as ConfigMap {@code trimtab-pause} stores it. It lasts for as long as that exists. */
public record Pause(Instant since, String reason) {
    private static final int LONGEST_REASON = 200;

    public static Key key(String namespace) {
        return new Key(namespace, "trimtab-pause");
    }

    /** Without a reason, that of a pause already in force is kept. */
    public static ObjectNode configMap(String namespace, String reason) {
        if (reason.length() > LONGEST_REASON) {
            throw new BadInput("--reason is longer than " + LONGEST_REASON + " characters");
        }
        ObjectNode configMap = Kind.CONFIG_MAP.blank(key(namespace));
        if (!reason.isEmpty()) {
            configMap.putObject("data").put("reason", reason);
        }
        return configMap;
    }

    public static Pause read(JsonNode configMap) {
        return new Pause(
                Fields.time(configMap.at("/metadata/creationTimestamp")),
                Ascii.truncate(configMap.at("/data/reason").asText(""), LONGEST_REASON, "..."));
    }

    public String describe() {
        return "Paused since " + since + (reason.isEmpty() ? "" : " (" + reason + ")")
                + ": nothing shrinks or is evicted until `trimtab resume`";
    }
}
