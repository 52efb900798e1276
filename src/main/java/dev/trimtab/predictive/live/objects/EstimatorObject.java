package dev.trimtab.predictive.live.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.predictive.EstimatorSpec;
import dev.trimtab.api.predictive.EstimatorStatus;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Selector;
import dev.trimtab.predictive.Estimation;
import dev.trimtab.predictive.Metric;
import dev.trimtab.predictive.Training;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** An Estimator that can be used. Its twin is trained as {@link #order} is told. */
public record EstimatorObject(Header header, Twin twin, Provider provider, EstimatorStatus status) {
    public static final EstimatorStatus NO_STATUS = new EstimatorStatus(null, null, null, null);

    /** Whatever writes the rows of an Estimator that has no FittingJob. */
    private static final Training ELSEWHERE =
            new Training(Training.DEFAULT.forecaster(), Training.DEFAULT.daily(), "another program");

    public static EstimatorObject read(JsonNode object) {
        Header header = Header.of(Kinds.ESTIMATOR, object);
        EstimatorSpec spec = Specs.bind("spec", object.path("spec"), EstimatorSpec.class);
        String name = MetricSpecs.name("spec.metricName", spec.metricName());
        Metric base = new Metric(
                Metric.Type.EXTERNAL,
                Objects.requireNonNullElse(spec.baseMetricName(), name),
                Selector.matching(Twin.parsed(spec.baseMetricTags())),
                new Metric.Goal.None());
        Estimation estimation = new Estimation(
                header.key(),
                base,
                spec.mode() == EstimatorSpec.Mode.RAW,
                Specs.gap("spec", spec.gapMinutes()),
                ELSEWHERE);
        return new EstimatorObject(
                header,
                new Twin(
                        estimation,
                        name,
                        Twin.parsed(spec.metricTags()),
                        Specs.dataConfigMap(object.path("spec"), header.key().name())),
                Provider.of("spec.provider", spec.provider()),
                status(object));
    }

    /** What it asks for if it stands alone, with the FittingJob that writes its ConfigMap, if there is one. */
    Order order(Optional<FittingJobObject> fitting) {
        Estimation own = twin.estimation();
        Estimation trained = new Estimation(
                own.key(),
                own.metric(),
                own.raw(),
                own.gap(),
                fitting.map(FittingJobObject::training).orElse(own.training()));
        return Order.of(
                header.ref(),
                null,
                provider,
                List.of(new Twin(trained, twin.name(), twin.tags(), twin.dataConfigMap())));
    }

    /** One that cannot be read is none, so that the leader replaces it. */
    private static EstimatorStatus status(JsonNode object) {
        try {
            EstimatorStatus status = Json.bind(Statuses.of(object), EstimatorStatus.class);
            EstimatorStatus.Published forecast = status.forecast();
            if (forecast != null) {
                Stream.of(forecast.value(), forecast.raw(), forecast.lower(), forecast.upper())
                        .forEach(amount -> Quantity.parse(String.valueOf(amount)));
                var _ = Instant.parse(String.valueOf(forecast.expires()));
            }
            EstimatorStatus.Measured external = status.external();
            if (external != null) {
                var _ = Selector.parse(Objects.toString(external.selector(), "?"));
                var _ = MetricSpecs.name("name", external.name());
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
