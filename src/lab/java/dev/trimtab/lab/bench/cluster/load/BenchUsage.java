package dev.trimtab.lab.bench.cluster.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.metrics.MetricsApi;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** {@code metrics.k8s.io} as metrics-server gives it: all pods in one unpaged reply, in nanocores, never twice the same. */
public final class BenchUsage implements MetricsApi {
    static final int USUAL_MILLICORES = 80;

    private static final int USUAL_KIBIBYTES = 100 * 1024;
    private static final double SURGE = 1.5;

    private final BenchLayout layout;

    /** The serial number of the pod in each place, workload by workload. */
    private final AtomicIntegerArray serials;

    private final Set<Integer> surging = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Instant> firstServed = new ConcurrentHashMap<>();

    public BenchUsage(BenchLayout layout) {
        this.layout = layout;
        this.serials = new AtomicIntegerArray(IntStream.range(0, layout.workloads() * Fixtures.PODS_A_WORKLOAD)
                .toArray());
    }

    BenchLayout layout() {
        return layout;
    }

    /** From now on this workload uses half as much again. */
    public void surge(int workload) {
        surging.add(workload);
    }

    /** When a reply first held the workload's surge. */
    public Optional<Instant> served(int workload) {
        return Optional.ofNullable(firstServed.get(workload));
    }

    public void calm() {
        surging.clear();
        firstServed.clear();
    }

    /** Puts another pod in a place, and returns the serial number of the one that was there. */
    int replace(int place, int serial) {
        return serials.getAndSet(place, serial);
    }

    @Override
    public String apiVersion() {
        return Kind.POD_METRICS.apiVersion();
    }

    @Override
    public List<JsonNode> resources() {
        return List.of(MetricsApi.resource("pods", "PodMetrics", true, "list"));
    }

    @Override
    public Optional<JsonNode> answer(MetricsApi.Request request) {
        List<Integer> surged = new ArrayList<>();
        List<JsonNode> items = new ArrayList<>();
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        for (int workload = 0; workload < layout.workloads(); workload++) {
            Key key = layout.key(workload);
            if ((request.namespace().isEmpty() || request.namespace().equals(key.namespace()))
                    && request.labels().matches(Map.of("app", key.name()))) {
                boolean surges = surging.contains(workload);
                if (surges) {
                    surged.add(workload);
                }
                for (int pod = 0; pod < Fixtures.PODS_A_WORKLOAD; pod++) {
                    items.add(item(
                            key, serials.get(workload * Fixtures.PODS_A_WORKLOAD + pod), time, surges ? SURGE : 1));
                }
            }
        }
        // Text, so that the time that it takes to write is not counted against the reader.
        JsonNode list = Json.MAPPER
                .getNodeFactory()
                .rawValueNode(new RawValue(list("PodMetricsList", items).toString()));
        surged.forEach(workload -> firstServed.putIfAbsent(workload, Instant.now()));
        return Optional.of(list);
    }

    /** As text, since a tree of every pod would make this process pause for its collector. */
    private JsonNode item(Key workload, int serial, String time, double factor) {
        ThreadLocalRandom noise = ThreadLocalRandom.current();
        ObjectNode item = Json.object();
        item.putObject("metadata")
                .put("name", Fixtures.podKey(workload, serial).name())
                .put("namespace", workload.namespace())
                .put("creationTimestamp", time)
                .set("labels", Fixtures.labels(workload.name()));
        item.put("timestamp", time)
                .put("window", "15." + (100 + serial % 900) + "s")
                .putArray("containers")
                .addObject()
                .put("name", Fixtures.CONTAINER)
                .putObject("usage")
                .put("cpu", (long) (USUAL_MILLICORES * 1e6 * factor * noise.nextDouble(0.85, 1.15)) + "n")
                .put("memory", (long) (USUAL_KIBIBYTES * noise.nextDouble(0.95, 1.05)) + "Ki");
        return Json.MAPPER.getNodeFactory().rawValueNode(new RawValue(item.toString()));
    }
}
