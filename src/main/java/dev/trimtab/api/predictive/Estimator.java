package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@JsonClassDescription("Publishes the forecast of one metric as an external metric. Trimtab generates one for each"
        + " forecast metric of an IntelligentHorizontalPodAutoscaler, and you can also create one yourself.")
@Group(IhpaResource.GROUP)
@Version(IhpaResource.VERSION)
@AdditionalPrinterColumn(name = "Metric", jsonPath = ".spec.metricName")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type=='ForecastReady')].status")
@AdditionalPrinterColumn(name = "Forecast", jsonPath = ".status.forecast.value")
@AdditionalPrinterColumn(name = "Error", jsonPath = ".status.training.recentError")
@AdditionalPrinterColumn(name = "Missing", jsonPath = ".status.training.missingHistory")
public final class Estimator extends CustomResource<EstimatorSpec, EstimatorStatus> implements IhpaResource {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription(
            "The metric to forecast, and the name under which the forecast is published. In a generated"
                    + " Estimator, edits are undone.")
    public @Nullable EstimatorSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription(
            "The published forecast and the state of its training. Every replica of Trimtab answers the"
                    + " external metrics API from it.")
    public @Nullable EstimatorStatus getStatus() {
        return super.getStatus();
    }
}
