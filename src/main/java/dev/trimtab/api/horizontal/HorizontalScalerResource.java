package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@JsonClassDescription("Sets the replica count of one workload from its metrics. It has the fields of an autoscaling/v2"
        + " HorizontalPodAutoscaler (HPA), and suits clusters whose own HPA controller cannot be turned off.")
@Group("trimtab.dev")
@Kind("HorizontalScaler")
@Version("v1alpha1")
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

    @Override
    @JsonPropertyDescription("The workload to scale, the bounds of its replica count and the metrics to follow.")
    public @Nullable HorizontalScalerSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription(
            "What Trimtab last measured and decided. Small changes of a reading are written with a delay.")
    public @Nullable HorizontalScalerStatus getStatus() {
        return super.getStatus();
    }
}
