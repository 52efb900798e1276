package dev.trimtab.lab.sandbox.kubelet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.Kind;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** What a node registers with. Allocatable equals capacity. */
public record SandboxMachine(String name, String providerId, Map<String, String> labels, Resources capacity) {

    /** A Linux node with 4 cores, 16Gi and room for 110 pods. */
    public static SandboxMachine named(String name) {
        return new SandboxMachine(
                        name,
                        "",
                        Map.of(
                                "kubernetes.io/hostname",
                                name,
                                "kubernetes.io/os",
                                "linux",
                                "kubernetes.io/arch",
                                "amd64"),
                        Resources.NONE
                                .with(Resources.PODS, Quantity.parse("110"))
                                .with(Resources.EPHEMERAL_STORAGE, Quantity.parse("100Gi")))
                .withCapacity("4", "16Gi");
    }

    public SandboxMachine withProviderId(String id) {
        return new SandboxMachine(name, id, labels, capacity);
    }

    /** Adds to the labels. */
    public SandboxMachine withLabels(Map<String, String> more) {
        Map<String, String> both = new HashMap<>(labels);
        both.putAll(more);
        return new SandboxMachine(name, providerId, Map.copyOf(both), capacity);
    }

    public SandboxMachine withCapacity(String cpu, String memory) {
        return withCapacity(Resources.of(Quantity.parse(cpu), Quantity.parse(memory)));
    }

    /** Overrides the resources that are given, and keeps the others. */
    public SandboxMachine withCapacity(Resources amounts) {
        return new SandboxMachine(name, providerId, labels, capacity.overriddenBy(amounts));
    }

    ObjectNode node(Instant now) {
        ObjectNode node = Kind.NODE.blank(Key.clusterWide(name));
        labels.forEach(node.withObject("/metadata/labels")::put);
        node.putObject("spec").put("providerID", providerId);
        ObjectNode status = node.putObject("status");
        capacity.amounts().forEach((resource, amount) -> {
            status.withObjectProperty("capacity").put(resource, amount.toString());
            status.withObjectProperty("allocatable").put(resource, amount.toString());
        });
        status.putObject("nodeInfo")
                .put("operatingSystem", "linux")
                .put("architecture", "amd64")
                .put("kubeletVersion", "v1.34.0-simulated");
        status.putArray("conditions")
                .add(PodReports.condition("Ready", true, now)
                        .put("reason", "KubeletReady")
                        .put("lastHeartbeatTime", PodReports.time(now)));
        return node;
    }
}
