package dev.trimtab.scaler.nodes.spec;

import static dev.trimtab.platform.cluster.decode.SpecFields.between;
import static dev.trimtab.platform.cluster.decode.SpecFields.name;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.nodes.CapacityBufferSpec;
import dev.trimtab.api.nodes.CapacityBufferStatus;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.PodSpecs;
import dev.trimtab.platform.cluster.decode.SpecFields;
import dev.trimtab.scaler.nodes.buffer.Buffer;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Converts between the API's CapacityBuffer and the policy's. */
public final class BufferSpecs {

    public static final Kind TEMPLATE = new Kind("v1", Buffer.TEMPLATE_KIND, "podtemplates");

    @RegisterForReflection
    record Document(@Nullable CapacityBufferSpec spec) {}

    private BufferSpecs() {}

    /** Throws {@link BadInput} that names the field. */
    public static Buffer read(JsonNode object) {
        CapacityBufferSpec spec =
                SpecFields.required("spec", Json.bind(object, Document.class).spec());
        Key key = Fields.key(object);
        JsonNode status = object.path("status");
        Map<String, Condition> conditions = new TreeMap<>();
        status.path("conditions")
                .forEach(each -> Optional.ofNullable(
                                Fields.datedCondition(status, each.path("type").asText()))
                        .ifPresent(condition -> conditions.put(each.path("type").asText(), condition)));
        return new Buffer(
                Kind.CAPACITY_BUFFER.ref(key, Fields.uid(object)),
                Objects.requireNonNullElse(spec.provisioningStrategy(), Buffer.ACTIVE),
                request(spec, key.namespace()),
                new Buffer.State(
                        status.at("/podTemplateRef/name").asText(""),
                        status.path("podTemplateGeneration").asLong(),
                        Math.max(0, status.path("replicas").asInt()),
                        conditions));
    }

    public static Buffer.PodTemplate template(JsonNode object) {
        JsonNode template = object.path("template");
        return new Buffer.PodTemplate(
                object.at("/metadata/generation").asLong(),
                new Workload.Template(
                        Fields.labels(template),
                        Map.of(),
                        PodSpecs.read(template.path("spec"), Fields.key(object).name())));
    }

    public static CapacityBufferStatus write(Buffer.State state) {
        boolean byTemplate = !state.template().isEmpty();
        return new CapacityBufferStatus(
                byTemplate ? new CapacityBufferSpec.TemplateRef(state.template()) : null,
                byTemplate ? state.templateGeneration() : null,
                state.replicas(),
                Buffer.ACTIVE,
                state.conditions().entrySet().stream()
                        .map(entry -> new CapacityBufferStatus.BufferCondition(
                                entry.getKey(),
                                entry.getValue().status(),
                                entry.getValue().reason(),
                                entry.getValue().message(),
                                entry.getValue().since().toString()))
                        .toList());
    }

    private static Buffer.Request request(CapacityBufferSpec spec, String namespace) {
        Map<String, Quantity> limits = new HashMap<>();
        Objects.requireNonNullElse(spec.limits(), Map.<String, JsonNode>of())
                .forEach((resource, amount) -> SpecFields.quantity("spec.limits." + resource, amount)
                        .ifPresent(quantity -> limits.put(resource, quantity)));
        if (spec.percentage() != null && spec.scalableRef() == null) {
            throw new BadInput("spec.percentage: needs scalableRef");
        }
        if (spec.replicas() == null && spec.percentage() == null && limits.isEmpty()) {
            throw new BadInput("spec: must set replicas, percentage or limits");
        }
        return new Buffer.Request(
                source(spec, namespace),
                count("spec.replicas", spec.replicas()),
                count("spec.percentage", spec.percentage()),
                new Resources(limits));
    }

    private static Ref.Id source(CapacityBufferSpec spec, String namespace) {
        CapacityBufferSpec.TemplateRef template = spec.podTemplateRef();
        CapacityBufferSpec.ScalableRef workload = spec.scalableRef();
        if (template != null && workload == null) {
            return new Ref.Id(
                    Buffer.TEMPLATE_KIND, new Key(namespace, name("spec.podTemplateRef.name", template.name())));
        }
        if (workload != null && template == null) {
            return new Ref.Id(
                    name("spec.scalableRef.kind", workload.kind()),
                    new Key(namespace, name("spec.scalableRef.name", workload.name())));
        }
        throw new BadInput("spec: must set either podTemplateRef or scalableRef");
    }

    private static @Nullable Integer count(String field, @Nullable Integer given) {
        return given == null ? null : between(field, given, 0, Integer.MAX_VALUE);
    }
}
