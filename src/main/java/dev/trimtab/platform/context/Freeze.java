package dev.trimtab.platform.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.CronTimes;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.cluster.decode.Fields;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A pause of the whole cluster that recurs, as ConfigMap {@code trimtab-freeze} stores it. */
public sealed interface Freeze {

    /** The pause that it amounts to at this time. */
    Optional<Pause> at(Instant now);

    String describe(Instant now);

    record Recurring(CronTimes start, Duration length, String reason) implements Freeze {
        @Override
        public Optional<Pause> at(Instant now) {
            Instant since = start.last(now);
            return Optional.of(new Pause(
                            since,
                            (reason.isEmpty() ? "" : reason + ", ") + "a freeze at " + start,
                            since.plus(length)))
                    .filter(pause -> pause.inForce(now));
        }

        @Override
        public String describe(Instant now) {
            return "A freeze of " + Durations.format(length) + " begins at " + start + ". "
                    + at(now).map(pause -> "It is in force until " + pause.until())
                            .orElseGet(() -> "The next begins at " + start.next(now));
        }

        public ConfigMap configMap(String namespace) {
            return Metadata.configMap(key(namespace))
                    .addToData(Map.of(
                            "schedule",
                            start.expression(),
                            "timeZone",
                            start.zone().getId(),
                            "for",
                            Durations.format(length),
                            "reason",
                            reason))
                    .build();
        }
    }

    /** Somebody meant to freeze, and it is not known when. So nothing shrinks until that is corrected. */
    record Unreadable(Instant since, String problem) implements Freeze {
        @Override
        public Optional<Pause> at(Instant now) {
            return Optional.of(new Pause(since, describe(now), null));
        }

        @Override
        public String describe(Instant now) {
            return "ConfigMap trimtab-freeze cannot be read: " + problem;
        }
    }

    static Key key(String namespace) {
        return new Key(namespace, "trimtab-freeze");
    }

    static Freeze read(JsonNode configMap) {
        JsonNode data = configMap.path("data");
        try {
            return new Recurring(
                    CronTimes.parse(
                            "schedule",
                            data.path("schedule").asText(),
                            CronTimes.zone("timeZone", data.path("timeZone").asText("UTC"))),
                    length(data.path("for").asText()),
                    Pause.shortened(data.path("reason").asText()));
        } catch (BadInput e) {
            return new Unreadable(
                    Fields.time(configMap.at("/metadata/creationTimestamp")),
                    Pause.shortened(String.valueOf(e.getMessage())));
        }
    }

    private static Duration length(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new BadInput("for: " + e.getMessage(), e);
        }
    }
}
