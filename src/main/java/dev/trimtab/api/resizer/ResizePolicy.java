package dev.trimtab.api.resizer;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@JsonClassDescription("Sizes one container of a workload by the number of nodes, as base + perNode * nodes. It replaces"
        + " an addon-resizer sidecar.")
@Group("trimtab.dev")
@Version("v1alpha1")
@Plural("resizepolicies")
@AdditionalPrinterColumn(name = "Kind", jsonPath = ".spec.targetRef.kind", priority = 1)
@AdditionalPrinterColumn(name = "Target", jsonPath = ".spec.targetRef.name")
@AdditionalPrinterColumn(name = "Container", jsonPath = ".spec.container")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.nodes", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "CPU", jsonPath = ".status.current.cpu")
@AdditionalPrinterColumn(name = "Memory", jsonPath = ".status.current.memory")
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.conditions[?(@.type==\"Sized\")].reason")
@AdditionalPrinterColumn(
        name = "Last resized",
        jsonPath = ".status.lastResizeTime",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class ResizePolicy extends CustomResource<ResizePolicySpec, ResizePolicyStatus> implements Namespaced {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription(
            "The container to size, and the formula for its requests and limits. Each resize changes the"
                    + " pod template, so the pods restart.")
    public @Nullable ResizePolicySpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What Trimtab found when it last checked the container's size.")
    public @Nullable ResizePolicyStatus getStatus() {
        return super.getStatus();
    }
}
