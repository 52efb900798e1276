package dev.trimtab.api.horizontal;
import io.fabric8.kubernetes.model.annotation.Kind;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** An HPA under another name, for clusters that cannot turn their own HPA controller off. */
@RegisterForReflection
@Group("trimtab.dev")
@Kind("HorizontalScaler") @Version("v1alpha1")
@ShortNames("hs")
@AdditionalPrinterColumn(name = "Kind", jsonPath = ".spec.scaleTargetRef.kind", priority = 1)
@AdditionalPrinterColumn(name = "Target", jsonPath = ".spec.scaleTargetRef.name")
@AdditionalPrinterColumn(name = "Metrics", jsonPath = ".status.summary")
@AdditionalPrinterColumn(name = "MinPods", jsonPath = ".spec.minReplicas", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "MaxPods", jsonPath = ".spec.maxReplicas", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Replicas",
        jsonPath = ".status.currentReplicas",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Desired",
        jsonPath = ".status.desiredReplicas",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.conditions[?(@.type==\"ScalingActive\")].reason")
@AdditionalPrinterColumn(
        name = "Limit",
        jsonPath = ".status.conditions[?(@.type==\"ScalingLimited\")].reason",
        priority = 1)
@AdditionalPrinterColumn(
        name = "Last scaled",
        jsonPath = ".status.lastScaleTime",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class HorizontalScalerResource extends CustomResource<HorizontalScalerSpec, HorizontalScalerStatus>
        implements Namespaced {
    private static final long serialVersionUID = 1;
}
