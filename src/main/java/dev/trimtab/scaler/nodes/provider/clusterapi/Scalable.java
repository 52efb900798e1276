package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Taint;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MachineDeployment, MachineSet or MachinePool. Reading one never fails: its annotations are judged later, so that
 * a bad one is reported as the group's problem.
 *
 * @param deployment the MachineDeployment that owns this MachineSet; otherwise empty
 * @param replicas null while unset
 * @param machineLabels those that its selector demands
 * @param templateLabels those of its Machine template, some of which reach the Nodes
 * @param taints those that its Machine template gives to Nodes
 * @param providerIds a MachinePool's instances
 */
record Scalable(
        Kind kind,
        Key key,
        String uid,
        long generation,
        boolean deleting,
        boolean paused,
        Map<String, String> labels,
        Map<String, String> annotations,
        String clusterName,
        String deployment,
        @Nullable Integer replicas,
        int observedReplicas,
        Map<String, String> machineLabels,
        Map<String, String> templateLabels,
        List<Taint> taints,
        InfrastructureRef infrastructure,
        List<String> providerIds) {
    static final String DEPLOYMENT = "MachineDeployment";
    static final String SET = "MachineSet";
    static final String POOL = "MachinePool";

    /** v1beta1 gives the API version, and v1beta2 the API group alone. */
    record InfrastructureRef(String apiVersion, String apiGroup, String kind, Key key) {}

    static Scalable read(Kind kind, JsonNode object, ClusterApiConfig config) {
        Key key = Fields.key(object);
        JsonNode spec = object.path("spec");
        JsonNode template = spec.path("template");
        JsonNode reference = template.at("/spec/infrastructureRef");
        Map<String, String> labels = Fields.labels(object);
        Map<String, String> annotations = Fields.annotations(object);
        Map<String, String> templateLabels = new HashMap<>(Fields.map(template.at("/metadata/labels")));
        templateLabels.putAll(Fields.map(template.at("/spec/metadata/labels")));
        return new Scalable(
                kind,
                key,
                Fields.uid(object),
                object.at("/metadata/generation").asLong(),
                object.path("metadata").hasNonNull("deletionTimestamp"),
                spec.path("paused").asBoolean()
                        || annotations.containsKey(config.key("paused"))
                        || reportsPaused(object),
                labels,
                annotations,
                spec.path("clusterName").asText(labels.getOrDefault(config.key("cluster-name"), "")),
                owner(object, DEPLOYMENT),
                spec.path("replicas").isInt() ? spec.path("replicas").asInt() : null,
                object.at("/status/replicas").asInt(),
                Fields.map(spec.at("/selector/matchLabels")),
                Map.copyOf(templateLabels),
                Fields.list(
                        template.at("/spec/taints"),
                        taint -> new Taint(
                                Fields.text(taint.path("key")),
                                Fields.text(taint.path("value")),
                                Fields.text(taint.path("effect")))),
                new InfrastructureRef(
                        Fields.text(reference.path("apiVersion")),
                        Fields.text(reference.path("apiGroup")),
                        Fields.text(reference.path("kind")),
                        new Key(key.namespace(), Fields.text(reference.path("name")))),
                Fields.texts(spec.path("providerIDList")));
    }

    /** This is how the pause of a whole Cluster shows. */
    private static boolean reportsPaused(JsonNode object) {
        return Stream.of("/status/conditions", "/status/v1beta2/conditions")
                .flatMap(path -> object.at(path).valueStream())
                .anyMatch(condition -> condition.path("type").asText().equals("Paused")
                        && condition.path("status").asText().equals("True"));
    }

    /** The name of the object's owner of this kind; empty if it has none. */
    static String owner(JsonNode object, String kind) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> owner.path("kind").asText().equals(kind))
                .map(owner -> Fields.text(owner.path("name")))
                .findFirst()
                .orElse("");
    }

    static String id(String kind, String namespace, String name) {
        return kind + "/" + namespace + "/" + name;
    }

    String id() {
        return id(kind.kind(), key.namespace(), key.name());
    }

    /** The id of the node group that this object is, or is part of. */
    String groupId() {
        return deployment.isEmpty() ? id() : id(DEPLOYMENT, key.namespace(), deployment);
    }

    int target() {
        return replicas == null ? 0 : replicas;
    }
}
