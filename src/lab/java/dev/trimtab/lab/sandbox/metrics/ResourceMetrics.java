package dev.trimtab.lab.sandbox.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.lab.sandbox.kubelet.Behaviours;
import dev.trimtab.lab.sandbox.kubelet.Kubelets;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code metrics.k8s.io}: each running pod uses what its annotations declare, and a node the sum of its pods. */
record ResourceMetrics(Informer<JsonNode> pods, Informer<Map<String, String>> nodeLabels, Behaviours behaviours)
        implements MetricsApi {
    /** Short, so that the HPA's rules accept a new pod's sample almost at once. */
    private static final String WINDOW = "1s";

    private record Sample(JsonNode pod, Instant time, Map<String, Resources> containers) {}

    @Override
    public String apiVersion() {
        return Kind.POD_METRICS.apiVersion();
    }

    @Override
    public List<JsonNode> resources() {
        return List.of(
                MetricsApi.resource("nodes", "NodeMetrics", false, "get", "list"),
                MetricsApi.resource("pods", "PodMetrics", true, "get", "list"));
    }

    @Override
    public Optional<JsonNode> answer(Request request) {
        List<String> path = request.path();
        boolean ofPods = path.getFirst().equals("pods");
        if (path.size() > 2 || !(ofPods || path.getFirst().equals("nodes"))) {
            return Optional.empty();
        }
        List<Sample> samples = samples(request.namespace());
        List<JsonNode> items = (ofPods ? samples.stream().map(this::podMetrics) : nodeMetrics(samples))
                .filter(item -> request.labels().matches(Fields.labels(item)))
                .sorted(Comparator.comparing(Fields::key))
                .toList();
        return path.size() == 1
                ? Optional.of(list(ofPods ? "PodMetricsList" : "NodeMetricsList", items))
                : items.stream()
                        .filter(item -> Fields.key(item).name().equals(path.getLast()))
                        .findFirst();
    }

    private List<Sample> samples(String namespace) {
        Map<String, List<JsonNode>> byWorkload = pods.all().stream()
                .filter(pod ->
                        namespace.isEmpty() || Fields.key(pod).namespace().equals(namespace))
                .filter(pod -> pod.at("/status/phase").asText().equals("Running"))
                .collect(Collectors.groupingBy(pod -> behaviours.workload(pod).uid()));
        List<Sample> samples = new ArrayList<>();
        for (List<JsonNode> siblings : byWorkload.values()) {
            long serving = siblings.stream().filter(ResourceMetrics::serves).count();
            for (JsonNode pod : siblings) {
                try {
                    sample(pod, serves(pod) ? serving : 0).ifPresent(samples::add);
                } catch (BadInput e) {
                    behaviours.complain(pod, e);
                }
            }
        }
        return samples;
    }

    /** A pod that takes no share of its workload's total has {@code sharers} 0. */
    private Optional<Sample> sample(JsonNode pod, long sharers) {
        Behaviour behaviour = behaviours.of(pod);
        if (!behaviour.enabled("metrics")) {
            return Optional.empty();
        }
        Map<String, Resources> containers = new LinkedHashMap<>();
        for (JsonNode container : Kubelets.runningContainers(pod)) {
            String name = container.path("name").asText();
            Function<String, Quantity> usage = resource -> behaviour
                    .quantity(resource + "." + name)
                    .orElseGet(
                            () -> containers.isEmpty() ? ofMainContainer(behaviour, resource, sharers) : Quantity.ZERO);
            containers.put(name, Resources.of(usage.apply(Resources.CPU), usage.apply(Resources.MEMORY)));
        }
        return Optional.of(new Sample(
                pod, Instant.now().minus(behaviour.duration("metrics-age").orElse(Duration.ZERO)), containers));
    }

    private static Quantity ofMainContainer(Behaviour behaviour, String resource, long sharers) {
        int digits = resource.equals(Resources.CPU) ? 9 : 0;
        Quantity share = behaviour
                .quantity("total-" + resource)
                .filter(_ -> sharers > 0)
                .map(total -> Quantity.of(
                        total.value().divide(BigDecimal.valueOf(sharers), digits, RoundingMode.DOWN), total.notation()))
                .orElse(Quantity.ZERO);
        return behaviour.quantity(resource).orElse(Quantity.ZERO).plus(share);
    }

    private static boolean serves(JsonNode pod) {
        return Kube.holds(pod, "Ready") && !pod.path("metadata").has("deletionTimestamp");
    }

    private JsonNode podMetrics(Sample sample) {
        ObjectNode item = item(Kind.POD_METRICS, Fields.key(sample.pod()), Fields.labels(sample.pod()), sample.time());
        ArrayNode containers = item.putArray("containers");
        sample.containers()
                .forEach((name, usage) -> putUsage(containers.addObject().put("name", name), usage));
        return item;
    }

    private Stream<JsonNode> nodeMetrics(List<Sample> samples) {
        Map<String, Resources> sums = new HashMap<>();
        samples.forEach(sample -> sample.containers()
                .values()
                .forEach(usage -> sums.merge(sample.pod().at("/spec/nodeName").asText(), usage, Resources::plus)));
        Kind kind = new Kind(apiVersion(), "NodeMetrics", "nodes");
        return nodeLabels.table().keys().stream()
                .map(key -> putUsage(
                        item(kind, key, nodeLabels.get(key).orElse(Map.of()), Instant.now()),
                        sums.getOrDefault(key.name(), Resources.NONE)));
    }

    private static ObjectNode item(Kind kind, Key key, Map<String, String> labels, Instant time) {
        ObjectNode item = kind.blank(key)
                .put("timestamp", time.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("window", WINDOW);
        labels.forEach(item.withObject("/metadata/labels")::put);
        return item;
    }

    private static JsonNode putUsage(ObjectNode into, Resources usage) {
        into.putObject("usage")
                .put(Resources.CPU, usage.orZero(Resources.CPU).toString())
                .put(Resources.MEMORY, usage.orZero(Resources.MEMORY).toString());
        return into;
    }
}
