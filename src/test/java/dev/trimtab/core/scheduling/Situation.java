package dev.trimtab.core.scheduling;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A few nodes and pods, and one question: does the probe fit the target node? Only the target has the extended resource
 * that the probe requests, and topology keys are the situation's own, so hundreds can share one cluster. In each text,
 * {@code $} stands for the situation's name.
 */
final class Situation {
    static final List<String> NAMESPACES = List.of("red", "green", "blue");

    private static final YAMLMapper YAML = new YAMLMapper();

    final String name;
    final List<Feature> features;
    final List<ObjectNode> nodes = new ArrayList<>();
    final List<ObjectNode> pods = new ArrayList<>();
    final List<ObjectNode> storage = new ArrayList<>();
    final List<ObjectNode> claims = new ArrayList<>();
    final List<ObjectNode> devices = new ArrayList<>();
    final List<ObjectNode> terminating = new ArrayList<>();
    final ObjectNode probe;
    private final Random random;

    Situation(String name, List<Feature> features, Random random) {
        this.name = name;
        this.features = features;
        this.random = random;
        growTo(1);
        merge(target(), "{status: {capacity: {$.test/target: 1}, allocatable: {$.test/target: 1}}}");
        probe = pod("$-probe", "red");
        merge(probe, "{spec: {schedulingGates: [{name: test/hold}]}}");
        addContainer(probe, "containers", "resources: {limits: {$.test/target: 1}}");
        features.forEach(feature -> feature.addTo(this));
    }

    ObjectNode target() {
        return nodes.getFirst();
    }

    void growTo(int count) {
        while (nodes.size() < count) {
            String resources = "{cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi, pods: 20}";
            ObjectNode node = parse("{apiVersion: v1, kind: Node, metadata: {name: $-n" + nodes.size() + ", labels: {"
                    + maybe(90, "$.test/host: h" + nodes.size() + ",")
                    + maybe(88, "$.test/zone: " + oneOf("a", "b", "c") + ",")
                    + "}}, status: {capacity: " + resources + ", allocatable: " + resources + "}}");
            nodes.add(node);
        }
    }

    /** A pod that is on a node already. It tolerates everything, so that no taint evicts it. */
    ObjectNode resident(ObjectNode node, String namespace) {
        ObjectNode pod = pod("$-p" + pods.size(), namespace);
        merge(pod, "{spec: {nodeName: " + nameOf(node) + ", tolerations: [{operator: Exists}]}}");
        addContainer(pod, "containers", "");
        pods.add(pod);
        return pod;
    }

    /** Marks a pod or claim to be deleted, but never to go. */
    void terminate(ObjectNode object) {
        merge(object, "{metadata: {finalizers: [test.example/stay]}}");
        terminating.add(object);
    }

    String addContainer(ObjectNode pod, String list, String fields) {
        String container = "c"
                + (pod.at("/spec/containers").size()
                        + pod.at("/spec/initContainers").size());
        merge(pod, "{spec: {" + list + ": [{name: " + container + ", image: app, " + fields + "}]}}");
        return container;
    }

    /** Maps are merged and lists appended. */
    void merge(ObjectNode into, String yaml) {
        try {
            var _ = YAML.readerForUpdating(into).readValue(yaml.replace("$", name));
        } catch (IOException e) {
            throw new UncheckedIOException(yaml, e);
        }
    }

    ObjectNode parse(String yaml) {
        ObjectNode object = Json.object();
        merge(object, yaml);
        return object;
    }

    static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    String maybe(int percent, String text) {
        return chance(percent) ? text : "";
    }

    String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    ObjectNode anyNode() {
        return nodes.get(random.nextInt(nodes.size()));
    }

    String some(int least, int most, Supplier<String> item) {
        return Stream.generate(item).limit(between(least, most)).collect(Collectors.joining(", ", "[", "]"));
    }

    private ObjectNode pod(String podName, String namespace) {
        return parse("{apiVersion: v1, kind: Pod, metadata: {name: " + podName + ", namespace: " + namespace
                + ", labels: {app: " + oneOf("web", "web", "web", "db") + ", " + maybe(85, "rev: " + oneOf("r1", "r2"))
                + "}, annotations: {sandbox.trimtab.dev/status: 'false'}}}");
    }

    @Override
    public String toString() {
        return name + " " + features + "\n"
                + Stream.of(nodes, storage, claims, devices, pods, List.of(probe))
                        .flatMap(List::stream)
                        .map(JsonNode::toString)
                        .collect(Collectors.joining("\n"));
    }
}
