package dev.trimtab.scaler.vertical.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.List;

/** What the webhook refuses of a VPA, beyond what cannot be read. Stored objects are not held to it. */
public record VpaValidation(FeatureGates gates) {
    private static final List<String> PER_VPA_FIELDS = List.of(
            "oomBumpUpRatio",
            "oomMinBumpUp",
            "memoryAggregationIntervalSeconds",
            "memoryAggregationIntervalCount",
            "evictAfterOOMSeconds");

    /** Throws {@link BadInput} that names the field. The old object is missing for a creation. */
    public void check(JsonNode object, JsonNode old) {
        JsonNode spec = object.path("spec");
        JsonNode before = old.path("spec");
        // Labels and finalizers of an object that predates a rule can still be changed.
        if (!before.isMissingNode() && spec.equals(before)) {
            return;
        }
        new VpaReader(FeatureGates.ALL).read(object.<ObjectNode>deepCopy().without("status"));
        checkUpdates(VpaReader.SPEC.at("updatePolicy"), spec.path("updatePolicy"), before);
        checkGated(VpaReader.SPEC, spec, before);
        JsonNode policies = spec.at("/resourcePolicy/containerPolicies");
        for (int index = 0; index < policies.size(); index++) {
            checkPolicy(VpaReader.POLICIES.at(index), policies.get(index), before);
        }
    }

    private void checkUpdates(FieldPath field, JsonNode updates, JsonNode before) {
        if (updates.isObject()) {
            String mode = field.at("updateMode").required(Fields.text(updates.path("updateMode")));
            boolean open = switch (mode) {
                case "InPlace" -> gates.inPlace();
                case "InPlaceOrRecreate" -> gates.inPlaceOrRecreate();
                default -> true;
            };
            field.at("updateMode")
                    .check(
                            open
                                    || before.at("/updatePolicy/updateMode")
                                            .asText()
                                            .equals(mode),
                            needs(mode));
            checkGated(field, updates, before);
        }
    }

    private void checkPolicy(FieldPath field, JsonNode policy, JsonNode before) {
        field.at("controlledValues")
                .check(
                        !(policy.path("mode").asText().equals("Off")
                                && policy.path("controlledValues").asText().equals("RequestsAndLimits")),
                        "must not be RequestsAndLimits while mode is Off");
        for (String bound : List.of("minAllowed", "maxAllowed")) {
            Resources amounts = Fields.resources(policy.path(bound));
            field.at(bound)
                    .at(Resources.CPU)
                    .check(amounts.orZero(Resources.CPU).value().scale() <= 3, "must be a whole number of millicores");
            field.at(bound)
                    .at(Resources.MEMORY)
                    .check(amounts.orZero(Resources.MEMORY).value().scale() <= 0, "must be a whole number of bytes");
        }
        List<String> controlledBefore = before.findValues("controlledResources").stream()
                .flatMap(names -> Fields.texts(names).stream())
                .toList();
        for (String name : Fields.texts(policy.path("controlledResources"))) {
            field.at("controlledResources")
                    .check(
                            ContainerPolicy.RESOURCES.contains(name) || controlledBefore.contains(name),
                            "'" + name + "' is neither cpu nor memory");
        }
        checkGated(field, policy, before);
    }

    private void checkGated(FieldPath field, JsonNode part, JsonNode before) {
        field.at("startupBoost")
                .check(gates.startupBoost() || !isNew("startupBoost", part, before), needs("CPUStartupBoost"));
        PER_VPA_FIELDS.forEach(name ->
                field.at(name).check(gates.perVpaConfig() || !isNew(name, part, before), needs("PerVPAConfig")));
    }

    private static boolean isNew(String name, JsonNode part, JsonNode before) {
        return part.hasNonNull(name) && before.findValue(name) == null;
    }

    private static String needs(String gate) {
        return "needs --feature-gates=" + gate + "=true";
    }
}
