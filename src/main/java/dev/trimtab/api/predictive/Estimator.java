package dev.trimtab.api.predictive;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** One forecast, whose status every replica serves as an external metric. */
@RegisterForReflection
@Group(IhpaResource.GROUP)
@Version(IhpaResource.VERSION)
@AdditionalPrinterColumn(name = "Metric", jsonPath = ".spec.metricName")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type=='ForecastReady')].status")
@AdditionalPrinterColumn(name = "Forecast", jsonPath = ".status.forecast.value")
@AdditionalPrinterColumn(name = "Error", jsonPath = ".status.training.recentError")
@AdditionalPrinterColumn(name = "Missing", jsonPath = ".status.training.missingHistory")
public final class Estimator extends CustomResource<EstimatorSpec, EstimatorStatus> implements IhpaResource {
    private static final long serialVersionUID = 1;
}
