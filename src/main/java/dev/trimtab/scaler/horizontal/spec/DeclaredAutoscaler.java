package dev.trimtab.scaler.horizontal.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.horizontal.HorizontalScalerSpec;
import dev.trimtab.api.horizontal.HorizontalScalerStatus;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.coordination.ReplicaTargets.Utilization;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.SpecFields;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An HPA or HorizontalScaler as the cluster has it.
 *
 * @param spec as written, because the status repeats parts of it
 * @param declaredMinReplicas differs from the spec's where a forecast has raised that
 */
public record DeclaredAutoscaler(Autoscaler autoscaler, HorizontalScalerSpec spec, int declaredMinReplicas) {

    /** Throws {@link BadInput} that names the field. */
    public static DeclaredAutoscaler read(Kind kind, JsonNode object) {
        Document document = Json.bind(object, Document.class);
        HorizontalScalerSpec spec = SpecFields.required("spec", document.spec());
        Autoscaler autoscaler = HpaSpecs.read(
                kind.ref(Fields.key(object), Fields.uid(object)),
                object.at("/metadata/generation").asLong(),
                spec,
                HpaStatuses.read(document.status()));
        int declared = object.at("/metadata/annotations")
                .path(ReplicaTargets.DECLARED_MIN_REPLICAS)
                .asInt(autoscaler.minReplicas());
        return new DeclaredAutoscaler(autoscaler, spec, Math.clamp(declared, 0, autoscaler.minReplicas()));
    }

    /** What the vertical scaler needs to know of it. */
    public ReplicaTargets.Target replicaTarget() {
        return new ReplicaTargets.Target(
                autoscaler.ref(),
                declaredMinReplicas,
                autoscaler.maxReplicas(),
                autoscaler.metrics().stream()
                        .flatMap(DeclaredAutoscaler::utilization)
                        .toList());
    }

    private static Stream<Utilization> utilization(Metric metric) {
        return metric instanceof Metric.OfResource resource && resource.target().isUtilization()
                ? Stream.of(new Utilization(resource.resource(), resource.container(), (int)
                        resource.target().amount()))
                : Stream.empty();
    }

    /** Whether this is the same object with the same spec, whatever its status. */
    public boolean sameSpec(@Nullable DeclaredAutoscaler other) {
        return other != null && other.autoscaler.ref().equals(autoscaler.ref()) && other.spec.equals(spec);
    }

    @RegisterForReflection
    record Document(
            @Nullable HorizontalScalerSpec spec, @Nullable HorizontalScalerStatus status) {}
}
