package dev.trimtab.scaler.vertical.spec;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VpaValidationTest {
    private final VpaValidation validation = new VpaValidation(FeatureGates.of(Map.of()));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            recommenders: [{name: a}, {name: b}]                         | spec.recommenders
            updatePolicy: {}                                             | spec.updatePolicy.updateMode
            updatePolicy: {updateMode: Someday}                          | spec.updatePolicy.updateMode: 'Someday' is not one of ["Off",
            updatePolicy: {updateMode: InPlace}                          | spec.updatePolicy.updateMode: needs --feature-gates=InPlace
            updatePolicy: {updateMode: Auto, minReplicas: 0}             | spec.updatePolicy.minReplicas
            updatePolicy: {updateMode: Auto, evictAfterOOMSeconds: 5}    | spec.updatePolicy.evictAfterOOMSeconds: needs
            startupBoost: {cpu: {type: Factor, quantity: 1}}             | spec.startupBoost.cpu.quantity
            startupBoost: {cpu: {type: Factor, factor: 2}}               | spec.startupBoost: needs
            """)
    void aBadSpecIsRefusedWithTheFieldNamed(String spec, String message) {
        assertThatThrownBy(() -> validation.check(vpa(spec), MissingNode.getInstance()))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mode: Auto                                                             | containerName
            containerName: a, minAllowed: {cpu: 2}, maxAllowed: {cpu: 1}           | maxAllowed.cpu
            containerName: a, minAllowed: {cpu: 100u}                              | minAllowed.cpu
            containerName: a, maxAllowed: {memory: 100m}                           | maxAllowed.memory
            containerName: a, maxAllowed: {memory: lots}                           | maxAllowed.memory
            containerName: a, mode: 'Off', controlledValues: RequestsAndLimits     | controlledValues
            containerName: a, controlledResources: [gpu]                           | controlledResources
            containerName: a, oomBumpUpRatio: 500m                                 | oomBumpUpRatio
            """)
    void aBadContainerPolicyIsRefusedWithTheFieldNamed(String policy, String field) {
        assertThatThrownBy(() -> validation.check(
                        vpa("resourcePolicy: {containerPolicies: [{" + policy + "}]}"), MissingNode.getInstance()))
                .hasMessageStartingWith("spec.resourcePolicy.containerPolicies[0]." + field + ":");
    }

    @Test
    void aClosedGateLeavesAnExistingUseEditable() {
        assertThatCode(() -> validation.check(
                        vpa("updatePolicy: {updateMode: InPlace, minReplicas: 1}"),
                        vpa("updatePolicy: {updateMode: InPlace}")))
                .doesNotThrowAnyException();
    }

    private static JsonNode vpa(String spec) {
        return Json.documents("{spec: {targetRef: {kind: Deployment, name: app}, " + spec + "}}")
                .getFirst();
    }
}
