package dev.trimtab.api.predictive;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** An HPA whose metrics each get a forecast twin. */
@RegisterForReflection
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
}
