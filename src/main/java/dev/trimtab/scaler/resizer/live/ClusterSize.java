package dev.trimtab.scaler.resizer.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.pipeline.Pace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts nodes or containers for the sidecar. Of each object it keeps a name and a number. */
public final class ClusterSize implements Source {
    /** Each write restarts the add-on, so nodes that join together should be counted together. */
    public static final Pace PACE = Pace.debounced(Duration.ofSeconds(1), Duration.ofSeconds(15));

    /** What is counted, and where. */
    public record Mode(boolean containers, boolean fromMetrics) {
        /** The API server's metrics count objects, so pods stand for containers there. */
        public String unit() {
            if (!containers) {
                return "nodes";
            }
            return fromMetrics ? "pods" : "containers";
        }
    }

    private static final Query NODES = Query.all(Kind.NODE).metadataOnly();
    private static final Query PODS = Query.all(Kind.POD).withFields("status.phase!=Succeeded,status.phase!=Failed");

    /** The newest name first. */
    private static final List<String> SERIES =
            List.of("apiserver_resource_objects", "apiserver_storage_objects", "etcd_object_counts");

    private static final Pattern SAMPLE =
            Pattern.compile("(\\w+)\\{(?:group=\"\",)?resource=\"(\\w+)\"} (\\d[\\d.e+]{0,20})");

    private final ApiServer api;
    private final Mode mode;
    private final @Nullable Informer<Integer> watched;

    public ClusterSize(Cluster cluster, Mode mode) {
        this.api = cluster.api();
        this.mode = mode;
        this.watched = mode.fromMetrics() ? null : cluster.watch(query(), this::weight);
    }

    @Override
    public Optional<String> waitingFor() {
        return watched == null ? Optional.empty() : watched.waitingFor();
    }

    void onChange(Runnable listener) {
        if (watched != null) {
            watched.listen(_ -> listener.run());
        }
    }

    /** Throws {@link Failure} where there is no current count. */
    public long count() {
        if (watched == null) {
            List<String> lines = new ArrayList<>();
            require(api.lines("/metrics", line -> {
                if (SERIES.stream().anyMatch(line::startsWith)) {
                    lines.add(line);
                }
            }));
            return fromMetrics(lines, query().kind().plural()).orElseGet(this::listed);
        }
        return watched.staleness().isEmpty()
                ? watched.all().stream().mapToLong(Integer::longValue).sum()
                : listed();
    }

    /** For when the watch is broken, this account may only list, or the API server has no count of its own. */
    private long listed() {
        AtomicLong sum = new AtomicLong();
        require(api.list(query(), object -> sum.addAndGet(weight(object))));
        return sum.get();
    }

    /** The API server reports -1 for a count that it could not take, which does not match. */
    static Optional<Long> fromMetrics(List<String> lines, String resource) {
        return SERIES.stream()
                .flatMap(series -> lines.stream()
                        .map(SAMPLE::matcher)
                        .filter(sample -> sample.matches()
                                && sample.group(1).equals(series)
                                && sample.group(2).equals(resource)))
                .findFirst()
                .map(sample -> (long) Double.parseDouble(sample.group(3)));
    }

    private Query query() {
        return mode.containers() ? PODS : NODES;
    }

    private int weight(JsonNode object) {
        JsonNode spec = object.path("spec");
        return mode.containers() && !mode.fromMetrics()
                ? spec.path("containers").size()
                        + spec.path("initContainers").size()
                        + spec.path("ephemeralContainers").size()
                : 1;
    }

    private static void require(Reply reply) {
        if (!reply.ok()) {
            throw new Failure("the size of the cluster cannot be read: " + reply.problem());
        }
    }
}
