package dev.trimtab.lab.sandbox.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** {@code custom.metrics.k8s.io}, as the Prometheus adapter would serve it, with the values that a test sets. */
public final class CustomMetrics implements MetricsApi {
    private record PodSeries(String namespace, String metric, Selector pods) {}

    private record ObjectSeries(Kind kind, Key key, String metric) {}

    private final Informer<JsonNode> pods;
    private final Map<PodSeries, Quantity> ofPods = new ConcurrentHashMap<>();
    private final Map<ObjectSeries, Quantity> ofObjects = new ConcurrentHashMap<>();

    CustomMetrics(Informer<JsonNode> pods) {
        this.pods = pods;
    }

    /** The value of each running pod that the selector matches, now or later. */
    public void setForPods(String namespace, String labelSelector, String metric, String quantity) {
        ofPods.put(new PodSeries(namespace, metric, Selector.parse(labelSelector)), Quantity.parse(quantity));
    }

    /** The value of one object, which need not exist. For a pod it wins over {@link #setForPods}. */
    public void setForObject(Kind kind, Key key, String metric, String quantity) {
        ofObjects.put(new ObjectSeries(kind, key, metric), Quantity.parse(quantity));
    }

    public void remove(String metric) {
        ofPods.keySet().removeIf(series -> series.metric().equals(metric));
        ofObjects.keySet().removeIf(series -> series.metric().equals(metric));
    }

    @Override
    public String apiVersion() {
        return "custom.metrics.k8s.io/v1beta2";
    }

    @Override
    public List<JsonNode> resources() {
        // Clients treat a group with no resources as broken.
        return List.of(MetricsApi.resource("pods/sandbox", "MetricValueList", true, "get"));
    }

    @Override
    public Optional<JsonNode> answer(Request request) {
        List<String> path = request.path();
        List<JsonNode> items;
        if (path.size() == 2 && path.getFirst().equals("metrics")) {
            items = ofObject(Kind.NAMESPACE.toString(), Key.clusterWide(request.namespace()), path.getLast());
        } else if (path.size() != 3) {
            items = List.of();
        } else if (path.getFirst().equals("pods")) {
            items = pods.all().stream()
                    .filter(pod -> Fields.key(pod).namespace().equals(request.namespace()))
                    .filter(pod -> path.get(1).equals("*")
                            ? request.labels().matches(Fields.labels(pod))
                            : path.get(1).equals(Fields.key(pod).name()))
                    .flatMap(pod -> ofPod(pod, path.getLast()).stream())
                    .toList();
        } else {
            items = ofObject(path.getFirst(), new Key(request.namespace(), path.get(1)), path.getLast());
        }
        return items.isEmpty() ? Optional.empty() : Optional.of(list("MetricValueList", items));
    }

    private Optional<JsonNode> ofPod(JsonNode pod, String metric) {
        Key key = Fields.key(pod);
        return Optional.ofNullable(ofObjects.get(new ObjectSeries(Kind.POD, key, metric)))
                .or(() -> ofPods.entrySet().stream()
                        .filter(entry -> entry.getKey().namespace().equals(key.namespace())
                                && entry.getKey().metric().equals(metric)
                                && entry.getKey().pods().matches(Fields.labels(pod))
                                && pod.at("/status/phase").asText().equals("Running"))
                        .map(Map.Entry::getValue)
                        .findFirst())
                .map(value -> item(new ObjectSeries(Kind.POD, key, metric), value));
    }

    private List<JsonNode> ofObject(String resource, Key key, String metric) {
        return ofObjects.entrySet().stream()
                .filter(entry -> entry.getKey().kind().toString().equals(resource)
                        && entry.getKey().key().equals(key)
                        && entry.getKey().metric().equals(metric))
                .map(entry -> item(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static JsonNode item(ObjectSeries series, Quantity value) {
        ObjectNode item = Json.object()
                .put("timestamp", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("value", value.toString());
        item.putObject("metric").put("name", series.metric());
        item.putObject("describedObject")
                .put("apiVersion", series.kind().apiVersion())
                .put("kind", series.kind().kind())
                .put("namespace", series.key().namespace())
                .put("name", series.key().name());
        return item;
    }
}
