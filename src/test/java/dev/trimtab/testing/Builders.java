package dev.trimtab.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The objects of the tests that need no cluster. Each fragment of YAML is merged into a plain node or pod. */
public final class Builders {
    private static final YAMLMapper YAML = new YAMLMapper();

    private Builders() {}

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

    public static JsonNode merged(String base, String... fragments) {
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

    /** A pod that has run since one time, and has been Ready, or not, since another. */
    public static PodStatus running(Instant started, boolean ready, Instant since) {
        return new PodStatus(
                PodStatus.Phase.RUNNING,
                started,
                new Condition(ready ? "True" : "False", "", "", since),
                null,
                null,
                null,
                "",
                List.of());
    }

    /** What container {@code main} uses. */
    public static PodUsage usage(Key pod, Instant time, Duration window, long millicores, long bytes) {
        return new PodUsage(pod, time, window, List.of(new PodUsage.ContainerUsage("main", millicores, bytes)));
    }

    /** The YAML of a workload whose pods have the label {@code app=NAME}. */
    public static String workload(String kind, String name, int replicas, String podSpec) {
        return "\n---\n{kind: %s, metadata: {namespace: default, name: %2$s, uid: %2$s}, spec: {replicas: %3$d, selector: {matchLabels: {app: %2$s}}, template: {metadata: {labels: {app: %2$s}}, spec: {%4$s}}}}"
                .formatted(kind, name, replicas, podSpec);
    }
}
