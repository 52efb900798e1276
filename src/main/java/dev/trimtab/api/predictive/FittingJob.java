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
@JsonClassDescription("Says how and when the forecast of one metric is trained. Trimtab generates one for each forecast"
        + " metric of an IntelligentHorizontalPodAutoscaler, and keeps a CronJob for it.")
@Group(IhpaResource.GROUP)
@Version(IhpaResource.VERSION)
@ShortNames("fj")
@AdditionalPrinterColumn(name = "Metric", jsonPath = ".spec.metric.name")
@AdditionalPrinterColumn(name = "Fitter", jsonPath = ".status.fitter")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".status.schedule")
public final class FittingJob extends CustomResource<FittingJobSpec, FittingJobStatus> implements IhpaResource {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription(
            "The metric to train on, the settings of training and, if you bring a fitting image, its pod."
                    + " In a generated FittingJob, edits are undone.")
    public @Nullable FittingJobSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What does the training and when, and the state of the generated objects.")
    public @Nullable FittingJobStatus getStatus() {
        return super.getStatus();
    }
}
