package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@JsonClassDescription(
        "Scales a workload ahead of its load. Trimtab generates a HorizontalPodAutoscaler (HPA) from it and"
                + " adds forecasts of its metrics, which can add replicas early and never remove any.")
@Group(IhpaResource.GROUP)
@Version(IhpaResource.VERSION)
@ShortNames("ihpa")
@AdditionalPrinterColumn(name = "Target", jsonPath = ".spec.template.spec.scaleTargetRef.name")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type=='ForecastReady')].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type=='ForecastReady')].reason")
@AdditionalPrinterColumn(
        name = "Forecast",
        jsonPath = ".status.forecastReplicas",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Route", jsonPath = ".status.route")
public final class IntelligentHorizontalPodAutoscaler extends CustomResource<IhpaSpec, IhpaStatus>
        implements IhpaResource {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription(
            "The HPA to generate, where the history of its metrics comes from and how far ahead to look.")
    public @Nullable IhpaSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("The state of the forecasts and of the generated objects.")
    public @Nullable IhpaStatus getStatus() {
        return super.getStatus();
    }
}
