package dev.trimtab.api.vertical;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.Annotations;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** Its columns are upstream's, in upstream's order, which scripts expect. */
@RegisterForReflection
@JsonClassDescription("Recommends CPU and memory requests for the containers of one workload from their past usage, and"
        + " can apply them to new and running pods.")
@Group(VerticalPodAutoscaler.GROUP)
@Version("v1")
@ShortNames("vpa")
@Annotations(VerticalPodAutoscaler.APPROVAL)
@AdditionalPrinterColumn(name = "Mode", jsonPath = ".spec.updatePolicy.updateMode")
@AdditionalPrinterColumn(name = "CPU", jsonPath = ".status.recommendation.containerRecommendations[0].target.cpu")
@AdditionalPrinterColumn(name = "Mem", jsonPath = ".status.recommendation.containerRecommendations[0].target.memory")
@AdditionalPrinterColumn(name = "Provided", jsonPath = ".status.conditions[?(@.type=='RecommendationProvided')].status")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
        name = "MinReplicas",
        jsonPath = ".spec.updatePolicy.minReplicas",
        type = AdditionalPrinterColumn.Type.INTEGER,
        priority = 1)
@AdditionalPrinterColumn(
        name = "OOMSeconds",
        jsonPath = ".spec.updatePolicy.evictAfterOOMSeconds",
        type = AdditionalPrinterColumn.Type.INTEGER,
        priority = 1)
public final class VerticalPodAutoscaler extends CustomResource<AutoscalerSpec, AutoscalerStatus>
        implements Namespaced {
    static final String GROUP = "autoscaling.k8s.io";
    /** The API server demands this of a group under {@code k8s.io}. The approval is that of upstream's API. */
    static final String APPROVAL = "api-approved.kubernetes.io=https://github.com/kubernetes/kubernetes/pull/63797";

    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription("The workload to size, the bounds of its requests and how its pods are updated.")
    public @Nullable AutoscalerSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("The current recommendation, and anything that keeps it from being made or applied.")
    public @Nullable AutoscalerStatus getStatus() {
        return super.getStatus();
    }
}
