package dev.trimtab.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.StorageObjects;
import dev.trimtab.platform.cluster.decode.Views;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** A view and its storage, filled from short YAML. Each fragment is merged into a plain node or pod. */
public class MiniCluster {
    private static final YAMLMapper YAML = new YAMLMapper();

    public final ClusterView view = new ClusterView();
    public final Storage storage = new Storage();

    /** 4 CPUs and 16Gi, ready since long ago. */
    public static Node newNode(String name, String... fragments) {
        return Nodes.read(merged(
                "{metadata: {name: " + name + ", labels: {kubernetes.io/hostname: " + name + "}}, status: {"
                        + "capacity: {cpu: 4, memory: 16Gi, pods: 110}, conditions: [{type: Ready, status: 'True'}]}}",
                fragments));
    }

    /** In namespace {@code default}, with no container. */
    public static Pod newPod(String name, String... fragments) {
        return Pods.read(merged("{metadata: {namespace: default, name: " + name + ", uid: " + name + "}}", fragments));
    }

    public static String requests(String amounts) {
        return "spec: {containers: [{name: main, resources: {requests: {" + amounts + "}}}]}";
    }

    public static String labels(String labels) {
        return "metadata: {labels: {" + labels + "}}";
    }

    public static String capacity(String amounts) {
        return "status: {capacity: {" + amounts + "}}";
    }

    /** The kind is {@code podAffinity} or {@code podAntiAffinity}. */
    public static String term(String kind, String app, String key, String more) {
        return "spec: {affinity: {" + kind
                + ": {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: " + app
                + "}}, topologyKey: " + key + ", " + more + "}]}}}";
    }

    public static String spread(String app, String key, String more) {
        return "spec: {topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: "
                + app + "}}, topologyKey: " + key + ", " + more + "}]}";
    }

    public Node node(String name, String... fragments) {
        Node node = newNode(name, fragments);
        view.nodes().put(Key.clusterWide(name), node);
        return node;
    }

    public Pod resident(String name, String node, String... fragments) {
        return put(newPod(name, fragments).onNode(node));
    }

    public Pod put(Pod pod) {
        view.pods().put(pod.key(), pod);
        return pod;
    }

    /** Each is a whole object of any kind, without its outer braces. */
    public void objects(String... objects) {
        for (String text : objects) {
            JsonNode object = merged("{}", text);
            assertThat(StorageObjects.put(storage, object) || Views.put(view, object))
                    .isTrue();
        }
    }

    public Snapshot snapshot() {
        return Snapshot.of(view, storage);
    }

    /** The names of the nodes that take such a pod. */
    public List<String> fitting(String... podFragments) {
        Snapshot snapshot = snapshot();
        PodFit fit = snapshot.fit(newPod("probe", podFragments));
        return snapshot.nodes().stream()
                .filter(node -> fit.on(node) == null)
                .map(NodeInfo::name)
                .toList();
    }

    /** Empty if such a pod fits the node. */
    public String refusal(String node, String... podFragments) {
        Snapshot snapshot = snapshot();
        return Optional.ofNullable(snapshot.fit(newPod("probe", podFragments))
                        .on(snapshot.node(node).orElseThrow()))
                .map(FitError::toString)
                .orElse("");
    }

    private static JsonNode merged(String base, String... fragments) {
        try {
            JsonNode object = YAML.readTree(base);
            for (String fragment : fragments) {
                object = YAML.readerForUpdating(object).readValue("{" + fragment + "}");
            }
            return object;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
