package dev.trimtab.platform.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.cluster.decode.Fields;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pause of the whole cluster, as ConfigMap {@code trimtab-pause} stores it.
 *
 * @param until null if it lasts for as long as the ConfigMap exists
 */
public record Pause(Instant since, String reason, @Nullable Instant until) {
    private static final int LONGEST_REASON = 200;

    public static Key key(String namespace) {
        return new Key(namespace, "trimtab-pause");
    }

    public static String checked(String reason) {
        if (reason.length() > LONGEST_REASON) {
            throw new BadInput("--reason is longer than " + LONGEST_REASON + " characters");
        }
        return reason;
    }

    /** Without a reason, that of a pause already in force is kept. */
    public static ConfigMap configMap(String namespace, String reason, @Nullable Instant until) {
        return Metadata.configMap(key(namespace))
                .addToData("until", Objects.toString(until, ""))
                .addToData(reason.isEmpty() ? Map.of() : Map.of("reason", reason))
                .build();
    }

    /** An end that cannot be read is none. */
    public static Pause read(JsonNode configMap) {
        return new Pause(
                Fields.time(configMap.at("/metadata/creationTimestamp")),
                shortened(configMap.at("/data/reason").asText("")),
                WorkloadPause.end(configMap.at("/data/until").asText("")));
    }

    static String shortened(String reason) {
        return Ascii.truncate(reason, LONGEST_REASON, "...");
    }

    public boolean inForce(Instant now) {
        return until == null || until.isAfter(now);
    }

    public String describe() {
        return "Paused since " + since + (reason.isEmpty() ? "" : " (" + reason + ")")
                + ": nothing shrinks or is evicted until " + Objects.toString(until, "`trimtab resume`");
    }
}
