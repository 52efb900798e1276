package dev.trimtab.predictive.live.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.predictive.FittingJobSpec;
import dev.trimtab.model.Key;
import dev.trimtab.predictive.Training;

/** A FittingJob that can be used. */
public record FittingJobObject(
        Header header,
        JsonNode spec,
        String metricName,
        Provider provider,
        Training training,
        boolean imageRefused,
        String dataConfigMap,
        JsonNode status) {
    public static FittingJobObject read(JsonNode object, Trainings trainings) {
        Header header = Header.of(Kinds.FITTING_JOB, object);
        JsonNode spec = object.path("spec");
        FittingJobSpec bound = Specs.bind("spec", spec, FittingJobSpec.class);
        return new FittingJobObject(
                header,
                spec,
                MetricSpecs.name("spec.metric.name", spec.at("/metric/name").asText()),
                Provider.of("spec.provider", bound.provider),
                trainings.read("spec", header.key(), bound),
                trainings.refuses(header.key(), bound),
                Specs.dataConfigMap(spec, header.key().name()),
                Statuses.of(object));
    }

    public Key results() {
        return new Key(header.key().namespace(), dataConfigMap);
    }
}
