package dev.trimtab.api.resizer;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** What addon-resizer's sidecar does, without the sidecar. */
@RegisterForReflection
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
}
