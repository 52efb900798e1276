package dev.trimtab.api.nodes;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@JsonClassDescription("Keeps spare room on the nodes for pods that do not exist yet. No placeholder pod runs.")
@Group("autoscaling.x-k8s.io")
@Version("v1beta1")
@ShortNames("cb")
@AdditionalPrinterColumn(name = "Replicas", jsonPath = ".status.replicas", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.conditions[?(@.type==\"ReadyForProvisioning\")].reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class CapacityBuffer extends CustomResource<CapacityBufferSpec, CapacityBufferStatus>
        implements Namespaced {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription("The shape of a pod, and for how many such pods to keep room.")
    public @Nullable CapacityBufferSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What the buffer comes to at present.")
    public @Nullable CapacityBufferStatus getStatus() {
        return super.getStatus();
    }
}
