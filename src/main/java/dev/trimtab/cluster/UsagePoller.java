package dev.trimtab.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodUsage;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Resources;
import dev.trimtab.model.Usage;
import io.smallrye.mutiny.Multi;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;

/** Reads the metrics API once for all scalers, stores the result in the view and announces it. */
public final class UsagePoller {
    private final Cluster cluster;
    private final InstantSource clock;
    private final Broadcast<Usage> polls = new Broadcast<>();
    private final List<BooleanSupplier> demands = new CopyOnWriteArrayList<>();

    public UsagePoller(Cluster cluster, InstantSource clock) {
        this.cluster = cluster;
        this.clock = clock;
    }

    /** Usage is polled only while somebody says that they need it. */
    public void neededWhile(BooleanSupplier demand) {
        demands.add(demand);
    }

    /** Each poll, also one that failed. */
    public Multi<Usage> polls() {
        return polls.stream();
    }

    public synchronized void poll() {
        if (demands.stream().noneMatch(BooleanSupplier::getAsBoolean)) {
            cluster.view().usage(Usage.NOT_YET);
            return;
        }
        Map<Key, PodUsage> samples = new HashMap<>();
        Reply reply = cluster.api()
                .list(
                        Query.all(Kind.POD_METRICS),
                        item -> sample(item).ifPresent(sample -> samples.put(sample.pod(), sample)));
        Usage usage = reply.ok()
                ? new Usage(clock.instant(), Collections.unmodifiableMap(samples), null)
                : Usage.failed(
                        clock.instant(), "the metrics API (metrics.k8s.io) is not available: " + reply.problem());
        cluster.view().usage(usage);
        polls.send(usage);
    }

    /** A sample that cannot be read counts as missing, never as zero. */
    private Optional<PodUsage> sample(JsonNode item) {
        try {
            Key key = Fields.key(item);
            return Optional.of(new PodUsage(
                    cluster.view().pods().get(key).map(Pod::key).orElse(key),
                    Instant.parse(item.path("timestamp").asText()),
                    Durations.parse(item.path("window").asText("0")),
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
