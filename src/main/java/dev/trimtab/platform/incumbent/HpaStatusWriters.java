package dev.trimtab.platform.incumbent;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who last changed an HPA's status, from the API server's record of field managers. Times are the server's, and the
 * epoch stands for never.
 *
 * @param own Trimtab, acting on the HPA
 * @param probe Trimtab, to find out whether anybody changes the status back
 */
public record HpaStatusWriters(
        Key hpa, Instant own, Instant probe, @Nullable Foreign foreign) {
    public static final Query QUERY = Query.all(Kind.HPA).metadataOnly().withManagedFields();
    static final String PROBE_MANAGER = "trimtab-probe";

    public record Foreign(String manager, Key hpa, Instant time) {
        @Override
        public String toString() {
            return manager + " wrote the status of " + Kind.HPA.kind() + " " + hpa + " at " + time;
        }
    }

    public static HpaStatusWriters read(JsonNode object) {
        Key key = Fields.key(object);
        Map<String, Instant> times = new HashMap<>();
        object.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.path("subresource").asText().equals("status"))
                .forEach(entry ->
                        times.merge(entry.path("manager").asText(), Fields.time(entry.path("time")), Comparators::max));
        Instant own = Objects.requireNonNullElse(times.remove(ApiServer.FIELD_MANAGER), Instant.EPOCH);
        Instant probe = Objects.requireNonNullElse(times.remove(PROBE_MANAGER), Instant.EPOCH);
        return new HpaStatusWriters(
                key,
                own,
                probe,
                times.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(entry -> new Foreign(entry.getKey(), key, entry.getValue()))
                        .orElse(null));
    }

    public boolean lastByUs() {
        return own.isAfter(foreign == null ? Instant.EPOCH : foreign.time());
    }

    public static Optional<Foreign> latestForeign(List<HpaStatusWriters> all) {
        return all.stream().flatMap(each -> Stream.ofNullable(each.foreign())).max(Comparator.comparing(Foreign::time));
    }
}
