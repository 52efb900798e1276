package dev.trimtab.lab.sandbox.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** {@code external.metrics.k8s.io}, as an adapter such as KEDA's would serve it, with the values that a test sets. */
public final class ExternalMetrics implements MetricsApi {
    private record Series(String metric, Map<String, String> labels) {}

    private final Map<Series, Quantity> values = new ConcurrentHashMap<>();

    /** The series is seen from every namespace. */
    public void set(String metric, Map<String, String> labels, String quantity) {
        values.put(new Series(metric, Map.copyOf(labels)), Quantity.parse(quantity));
    }

    public void remove(String metric) {
        values.keySet().removeIf(series -> series.metric().equals(metric));
    }

    @Override
    public String apiVersion() {
        return "external.metrics.k8s.io/v1beta1";
    }

    @Override
    public List<JsonNode> resources() {
        // Clients treat a group with no resources as broken.
        return List.of(MetricsApi.resource("externalmetrics", "ExternalMetricValueList", true, "get"));
    }

    @Override
    public Optional<JsonNode> answer(Request request) {
        String metric = request.path().getFirst();
        if (values.keySet().stream().noneMatch(series -> series.metric().equalsIgnoreCase(metric))) {
            return Optional.empty();
        }
        List<JsonNode> items = new ArrayList<>();
        values.forEach((series, value) -> {
            if (series.metric().equalsIgnoreCase(metric) && request.labels().matches(series.labels())) {
                ObjectNode item = Json.object()
                        .put("metricName", series.metric())
                        .put(
                                "timestamp",
                                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                        .put("value", value.toString());
                series.labels().forEach(item.putObject("metricLabels")::put);
                items.add(item);
            }
        });
        return Optional.of(list("ExternalMetricValueList", items));
    }
}
