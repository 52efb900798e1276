package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Taint;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRecord;
import dev.trimtab.scaler.nodes.live.NodePatch;
import dev.trimtab.scaler.predictive.live.external.ApiServiceObject;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what of an object is ours to undo. Empty means that there is nothing to do or to say. */
final class Leftovers {
    private Leftovers() {}

    /** A twin that cannot be read blocks all scaling down, and nobody would lower a raised minimum again. */
    static Optional<CleanupStep> ofHpa(JsonNode hpa) {
        JsonNode declared = hpa.at("/metadata/annotations").path(ReplicaTargets.DECLARED_MIN_REPLICAS);
        if (declared.isMissingNode()) {
            return Optional.empty();
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", Fields.resourceVersion(hpa))
                .putObject("annotations")
                .putNull(ReplicaTargets.DECLARED_MIN_REPLICAS);
        List<String> changes = new ArrayList<>();
        JsonNode metrics = hpa.at("/spec/metrics");
        List<JsonNode> kept = metrics.valueStream()
                .filter(metric -> !metric.at("/external/metric/name").asText().startsWith(ForecastMetric.TWIN_PREFIX))
                .toList();
        if (kept.size() < metrics.size()) {
            patch.withArray("/spec/metrics").addAll(kept);
            changes.add("forecast twins removed");
        }
        int minimum = hpa.at("/spec/minReplicas").asInt(1);
        if (declared.asInt(minimum) < minimum) {
            patch.withObjectProperty("spec").put("minReplicas", declared.asInt());
            changes.add("minReplicas back from " + minimum + " to " + declared.asInt());
        }
        changes.add("our annotation removed");
        if (kept.stream().anyMatch(metric -> metric.has("external"))) {
            changes.add("its own External metrics stay, and need an adapter");
        }
        return Optional.of(new CleanupStep.Edit(Patch.merge(patch), String.join(", ", changes)));
    }

    /** Nothing else would ever remove a pod that has been taken from its ReplicaSet. */
    static Optional<CleanupStep> ofPod(JsonNode object) {
        if (!object.at("/metadata/annotations").has(Pod.SURGE)) {
            return Optional.empty();
        }
        Pod pod = Pods.read(object);
        return SurgeMark.of(pod)
                .filter(_ -> !pod.terminating())
                .map(mark -> new CleanupStep.Edit(
                        Patch.ofSurge(pod, mark.hash(), null), "given back to ReplicaSet " + mark.replicaSet()));
    }

    static Optional<CleanupStep> ofApiService(JsonNode object) {
        ApiServiceObject registered = ApiServiceObject.read(object);
        return Optional.of(
                registered.oursInAnyNamespace()
                        ? new CleanupStep.Delete()
                        : new CleanupStep.Leave("Service " + registered.service() + " holds it"));
    }

    static Optional<CleanupStep> ofLabelled(JsonNode object) {
        return Optional.of(
                ApiServiceObject.labelledOurs(object)
                        ? new CleanupStep.Delete()
                        : new CleanupStep.Leave("Trimtab did not create it"));
    }

    /** The taints have Cluster Autoscaler's keys. While that runs, only our record of a drain shows one to be ours. */
    static Optional<CleanupStep> ofNode(JsonNode object, BooleanSupplier upstream, boolean force) {
        Node node = Nodes.read(object);
        Node cleared = DrainMarks.cleared(node, false);
        if (cleared.equals(node)) {
            return Optional.empty();
        }
        DrainRecord record = DrainRecord.of(node).orElse(null);
        if (record != null && record.phase() == DrainRecord.Phase.DELETED && !force) {
            return Optional.of(new CleanupStep.Leave(
                    "the provider is deleting its machine, so no pod should go there; --force clears it"));
        }
        boolean upstreamLive = upstream.getAsBoolean();
        if (upstreamLive && !node.annotations().containsKey(DrainRecord.ANNOTATION)) {
            return Optional.of(new CleanupStep.Leave("Cluster Autoscaler is running, and the taint may be its own"));
        }
        Node after = upstreamLive ? besideUpstream(node, cleared, record) : cleared;
        List<String> changes = new ArrayList<>();
        node.taints().stream()
                .filter(taint -> !after.taints().contains(taint))
                .forEach(taint -> changes.add("taint " + taint.key() + " removed"));
        if (!after.annotations().equals(node.annotations())) {
            changes.add("annotation " + DrainRecord.ANNOTATION + " removed");
        }
        if (node.cordoned()) {
            changes.add(after.cordoned() ? "still cordoned, since the cordon is not known to be ours" : "uncordoned");
        }
        if (record != null && record.phase() == DrainRecord.Phase.DELETING) {
            changes.add("but the provider may have been asked to delete its machine");
        }
        return Optional.of(new CleanupStep.Edit(NodePatch.between(object, node, after), String.join(", ", changes)));
    }

    /** A taint's value is its time. One that is later than our record belongs to a drain of Cluster Autoscaler's. */
    private static Node besideUpstream(Node node, Node cleared, @Nullable DrainRecord record) {
        Predicate<Taint> ours = taint -> {
            Long second = Longs.tryParse(taint.value());
            return record != null && second != null && second <= record.since().getEpochSecond();
        };
        boolean theirDrain =
                node.taint(DrainMarks.TO_BE_DELETED).filter(ours.negate()).isPresent();
        return DrainMarks.changed(
                node,
                node.taints().stream()
                        .filter(taint -> cleared.taints().contains(taint) || !ours.test(taint))
                        .toList(),
                theirDrain ? node.cordoned() : cleared.cordoned(),
                cleared.annotations());
    }
}
