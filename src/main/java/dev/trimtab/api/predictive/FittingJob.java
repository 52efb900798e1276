package dev.trimtab.api.predictive;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** How and when one metric is trained on. */
@RegisterForReflection
@Group(IhpaResource.GROUP)
@Version(IhpaResource.VERSION)
@ShortNames("fj")
@AdditionalPrinterColumn(name = "Metric", jsonPath = ".spec.metric.name")
@AdditionalPrinterColumn(name = "Fitter", jsonPath = ".status.fitter")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".status.schedule")
public final class FittingJob extends CustomResource<FittingJobSpec, FittingJobStatus> implements IhpaResource {
    private static final long serialVersionUID = 1;
}
