package dev.trimtab.sandbox.kubelet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Resources;
import dev.trimtab.model.Taint;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a node registers with. Allocatable equals capacity. */
public record Machine(
        String name,
        String providerId,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<Taint> taints,
        Resources capacity) {

    /** A Linux node with 4 cores, 16Gi and room for 110 pods. */
    public static Machine named(String name) {
        return new Machine(
                        name,
                        "",
                        Map.of(
                                "kubernetes.io/hostname",
                                name,
                                "kubernetes.io/os",
                                "linux",
                                "kubernetes.io/arch",
                                "amd64"),
                        Map.of(),
                        List.of(),
                        Resources.NONE
                                .with(Resources.PODS, Quantity.parse("110"))
                                .with(Resources.EPHEMERAL_STORAGE, Quantity.parse("100Gi")))
                .withCapacity("4", "16Gi");
    }

    public Machine withProviderId(String id) {
        return new Machine(name, id, labels, annotations, taints, capacity);
    }

    /** Adds to the labels. */
    public Machine withLabels(Map<String, String> more) {
        return new Machine(name, providerId, joined(labels, more), annotations, taints, capacity);
    }

    public Machine withAnnotations(Map<String, String> more) {
        return new Machine(name, providerId, labels, joined(annotations, more), taints, capacity);
    }

    public Machine withTaints(List<Taint> all) {
        return new Machine(name, providerId, labels, annotations, List.copyOf(all), capacity);
    }

    public Machine withCapacity(String cpu, String memory) {
        return withCapacity(Resources.of(Quantity.parse(cpu), Quantity.parse(memory)));
    }

    /** Overrides the resources that are given, and keeps the others. */
    public Machine withCapacity(Resources amounts) {
        return new Machine(name, providerId, labels, annotations, taints, capacity.overriddenBy(amounts));
    }

    ObjectNode node(boolean ready, Instant now) {
        ObjectNode node = Kind.NODE.blank(Key.clusterWide(name));
        labels.forEach(node.withObject("/metadata/labels")::put);
        annotations.forEach(node.withObject("/metadata/annotations")::put);
        ArrayNode list = node.putObject("spec").put("providerID", providerId).putArray("taints");
        taints.forEach(taint -> list.addObject()
                .put("key", taint.key())
                .put("value", taint.value())
                .put("effect", taint.effect()));
        if (!ready) {
            list.add(notReadyTaint());
        }
        ObjectNode status = node.putObject("status");
        capacity.amounts().forEach((resource, amount) -> {
            status.withObjectProperty("capacity").put(resource, amount.toString());
            status.withObjectProperty("allocatable").put(resource, amount.toString());
        });
        status.putObject("nodeInfo")
                .put("operatingSystem", "linux")
                .put("architecture", "amd64")
                .put("kubeletVersion", "v1.34.0-simulated");
        status.putArray("conditions").add(readiness(ready, now));
        return node;
    }

    static ObjectNode readiness(boolean ready, Instant now) {
        return PodReports.condition("Ready", ready, now)
                .put("reason", ready ? "KubeletReady" : "KubeletNotReady")
                .put("lastHeartbeatTime", PodReports.time(now));
    }

    static ObjectNode notReadyTaint() {
        return Json.object().put("key", "node.kubernetes.io/not-ready").put("effect", Taint.NO_SCHEDULE);
    }

    private static Map<String, String> joined(Map<String, String> first, Map<String, String> second) {
        Map<String, String> both = new HashMap<>(first);
        both.putAll(second);
        return Map.copyOf(both);
    }
}
