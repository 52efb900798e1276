package dev.trimtab.scaler.resizer.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.resizer.ResizePolicySpec;
import dev.trimtab.api.resizer.ResizePolicyStatus;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.resizer.sizing.Formula;
import dev.trimtab.scaler.resizer.sizing.ResizeRules;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A ResizePolicy, valid and with its defaults filled in. */
public record DeclaredPolicy(Sizing sizing, long generation, Instant created, ResizePolicyStatus status) {
    public static final List<WorkloadKind> TARGETS =
            List.of(WorkloadKind.DEPLOYMENT, WorkloadKind.STATEFUL_SET, WorkloadKind.DAEMON_SET);

    @RegisterForReflection
    record Document(
            @Nullable ResizePolicySpec spec, @Nullable ResizePolicyStatus status) {}

    /** Throws {@link BadInput} that names the field. */
    public static DeclaredPolicy read(JsonNode object) {
        Document document = Json.bind(object, Document.class);
        ResizePolicySpec spec = document.spec();
        if (spec == null) {
            throw new BadInput("spec: is required");
        }
        Key key = Fields.key(object);
        Sizing sizing = new Sizing(
                Kind.RESIZE_POLICY.ref(key, Fields.uid(object)),
                target(spec.targetRef(), key.namespace()),
                text("spec.container", spec.container()),
                formula(spec),
                offsets(spec),
                "nodes",
                delay("spec.scaleUpDelay", spec.scaleUpDelay()),
                delay("spec.scaleDownDelay", spec.scaleDownDelay()));
        return new DeclaredPolicy(
                sizing,
                object.at("/metadata/generation").asLong(),
                Fields.time(object.at("/metadata/creationTimestamp")),
                Objects.requireNonNullElse(
                        document.status(), new ResizePolicyStatus(null, null, null, null, null, null)));
    }

    public Key key() {
        return sizing.subject().key();
    }

    private static Ref target(ResizePolicySpec.@Nullable TargetRef given, String namespace) {
        if (given == null) {
            throw new BadInput("spec.targetRef: is required");
        }
        WorkloadKind kind = WorkloadKind.named(text("spec.targetRef.kind", given.kind()))
                .filter(TARGETS::contains)
                .orElseThrow(() -> new BadInput("spec.targetRef.kind: must be Deployment, StatefulSet or DaemonSet"));
        if (!Objects.requireNonNullElse(given.apiVersion(), kind.apiVersion()).startsWith("apps/")) {
            throw new BadInput("spec.targetRef.apiVersion: must be apps/v1");
        }
        return Kind.of(kind).ref(new Key(namespace, text("spec.targetRef.name", given.name())), "");
    }

    private static Formula formula(ResizePolicySpec spec) {
        Formula formula = new Formula(amounts("spec.base", spec.base()), amounts("spec.perNode", spec.perNode()));
        if (formula.base().isEmpty()) {
            throw new BadInput("spec.base: must name at least one resource");
        }
        for (String name : formula.perNode().names()) {
            if (!formula.base().has(name)) {
                throw new BadInput("spec.perNode." + name + ": needs spec.base." + name + ", which may be 0");
            }
        }
        return formula;
    }

    private static Resources amounts(String field, @Nullable Map<String, JsonNode> given) {
        Map<String, Quantity> amounts = new HashMap<>();
        Objects.requireNonNullElse(given, Map.<String, JsonNode>of()).forEach((name, value) -> {
            if (!Formula.RESOURCES.contains(name)) {
                throw new BadInput(
                        field + "." + name + ": only " + String.join(", ", Formula.RESOURCES) + " can be sized");
            }
            amounts.put(name, Formula.amount(field + "." + name, value.asText()));
        });
        return new Resources(amounts);
    }

    private static ResizeRules offsets(ResizePolicySpec spec) {
        int acceptance = Objects.requireNonNullElse(spec.acceptanceOffset(), ResizeRules.Offsets.DEFAULTS.acceptance());
        int recommendation =
                Objects.requireNonNullElse(spec.recommendationOffset(), ResizeRules.Offsets.DEFAULTS.recommendation());
        if (recommendation < 0 || acceptance < recommendation || acceptance > 100) {
            throw new BadInput("spec.acceptanceOffset: needs 0 <= recommendationOffset <= acceptanceOffset <= 100");
        }
        return new ResizeRules.Offsets(acceptance, recommendation);
    }

    private static Duration delay(String field, @Nullable String given) {
        try {
            return given == null ? Duration.ZERO : Durations.parse(given);
        } catch (IllegalArgumentException e) {
            throw new BadInput(field + ": " + e.getMessage(), e);
        }
    }

    private static String text(String field, @Nullable String value) {
        if (value == null || value.isEmpty()) {
            throw new BadInput(field + ": is required");
        }
        return value;
    }
}
