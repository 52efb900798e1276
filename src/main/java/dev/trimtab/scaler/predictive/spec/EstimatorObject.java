package dev.trimtab.scaler.predictive.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.predictive.EstimatorSpec;
import dev.trimtab.api.predictive.EstimatorStatus;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.Training;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** An Estimator that can be used. Its twin is trained as {@link #request} is told. */
public record EstimatorObject(ObjectHeader header, Twin twin, Provider provider, EstimatorStatus status) {
    public static final EstimatorStatus NO_STATUS = new EstimatorStatus(null, null, null, null);

    /** Whatever writes the rows of an Estimator that has no FittingJob. */
    private static final Training ELSEWHERE =
            new Training(Training.DEFAULT.forecaster(), Training.DEFAULT.daily(), "another program");

    public static EstimatorObject read(JsonNode object) {
        ObjectHeader header = ObjectHeader.of(PredictiveKinds.ESTIMATOR, object);
        EstimatorSpec spec = ForecastSpecs.bind("spec", object.path("spec"), EstimatorSpec.class);
        String name = ForecastSpecs.metricName("spec.metricName", spec.metricName());
        ForecastMetric base = new ForecastMetric(
                ForecastMetric.Type.EXTERNAL,
                Objects.requireNonNullElse(spec.baseMetricName(), name),
                Selector.matching(Twin.parsed(spec.baseMetricTags())),
                new ForecastMetric.Goal.None());
        Estimation estimation = new Estimation(
                header.key(),
                base,
                spec.mode() == EstimatorSpec.Mode.RAW,
                ForecastSpecs.gap("spec", spec.gapMinutes()),
                ELSEWHERE);
        return new EstimatorObject(
                header,
                new Twin(
                        estimation,
                        name,
                        Twin.parsed(spec.metricTags()),
                        ForecastSpecs.dataConfigMap(
                                object.path("spec"), header.key().name())),
                Provider.of("spec.provider", spec.provider()),
                status(object));
    }

    /** What it asks for if it stands alone, with the FittingJob that writes its ConfigMap, if there is one. */
    public ForecastRequest request(Optional<FittingJobObject> fitting) {
        Estimation own = twin.estimation();
        Estimation trained = new Estimation(
                own.key(),
                own.metric(),
                own.raw(),
                own.gap(),
                fitting.map(FittingJobObject::training).orElse(own.training()));
        return ForecastRequest.of(
                header.ref(),
                null,
                provider,
                List.of(new Twin(trained, twin.name(), twin.tags(), twin.dataConfigMap())));
    }

    /** One that cannot be read is none, so that the leader replaces it. */
    private static EstimatorStatus status(JsonNode object) {
        try {
            EstimatorStatus status = Json.bind(ForecastSpecs.status(object), EstimatorStatus.class);
            EstimatorStatus.Published forecast = status.forecast();
            if (forecast != null) {
                Stream.of(forecast.value(), forecast.raw(), forecast.lower(), forecast.upper())
                        .forEach(amount -> Quantity.parse(String.valueOf(amount)));
                var _ = Instant.parse(String.valueOf(forecast.expires()));
            }
            EstimatorStatus.Measured external = status.external();
            if (external != null) {
                var _ = Selector.parse(Objects.toString(external.selector(), "?"));
                var _ = ForecastSpecs.metricName("name", external.name());
                if (external.value() != null) {
                    var _ = Quantity.parse(external.value());
                    var _ = Instant.parse(String.valueOf(external.expires()));
                }
            }
            return status;
        } catch (IllegalArgumentException | DateTimeException _) {
            return NO_STATUS;
        }
    }
}
