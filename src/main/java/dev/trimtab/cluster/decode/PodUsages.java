package dev.trimtab.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodUsage;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Resources;
import dev.trimtab.model.Table;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Reads the items of one reply of the metrics API. Pods of one node have the same times, which are parsed and kept once. */
public final class PodUsages {
    public static final Set<String> UNREAD = Set.of("labels");

    private final Table<Pod> pods;
    private final Map<String, Instant> timestamps = new HashMap<>();
    private final Map<String, Duration> windows = new HashMap<>();

    public PodUsages(Table<Pod> pods) {
        this.pods = pods;
    }

    /** A sample that cannot be read counts as missing, never as zero. */
    public Optional<PodUsage> read(JsonNode item) {
        try {
            Key key = Fields.key(item);
            return Optional.of(new PodUsage(
                    pods.get(key).map(Pod::key).orElse(key),
                    timestamps.computeIfAbsent(item.path("timestamp").asText(), Instant::parse),
                    windows.computeIfAbsent(item.path("window").asText("0"), Durations::parse),
                    Fields.list(
                            item.path("containers"),
                            container -> new PodUsage.ContainerUsage(
                                    Fields.text(container.path("name")),
                                    amount(container.path("usage").path(Resources.CPU), Quantity::milli),
                                    amount(container.path("usage").path(Resources.MEMORY), Quantity::units)))));
        } catch (IllegalArgumentException | DateTimeException _) {
            return Optional.empty();
        }
    }

    private static long amount(JsonNode value, ToLongFunction<Quantity> unit) {
        return value.isValueNode()
                ? Math.max(PodUsage.ContainerUsage.ABSENT, unit.applyAsLong(Quantity.parse(value.asText())))
                : PodUsage.ContainerUsage.ABSENT;
    }
}
