package dev.trimtab.scaler.predictive.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.predictive.FittingJobSpec;
import dev.trimtab.core.model.Key;
import dev.trimtab.scaler.predictive.publishing.Training;

/** A FittingJob that can be used. */
public record FittingJobObject(
        ObjectHeader header,
        JsonNode spec,
        String metricName,
        Provider provider,
        Training training,
        boolean imageRefused,
        String dataConfigMap,
        JsonNode status) {
    public static FittingJobObject read(JsonNode object, Trainings trainings) {
        ObjectHeader header = ObjectHeader.of(PredictiveKinds.FITTING_JOB, object);
        JsonNode spec = object.path("spec");
        FittingJobSpec bound = ForecastSpecs.bind("spec", spec, FittingJobSpec.class);
        return new FittingJobObject(
                header,
                spec,
                ForecastSpecs.metricName(
                        "spec.metric.name", spec.at("/metric/name").asText()),
                Provider.of("spec.provider", bound.provider),
                trainings.read("spec", header.key(), bound),
                trainings.refuses(header.key(), bound),
                ForecastSpecs.dataConfigMap(spec, header.key().name()),
                ForecastSpecs.status(object));
    }

    public Key results() {
        return new Key(header.key().namespace(), dataConfigMap);
    }
}
