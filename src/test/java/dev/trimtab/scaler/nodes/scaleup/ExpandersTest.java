package dev.trimtab.scaler.nodes.scaleup;

import static dev.trimtab.testing.Builders.capacity;
import static dev.trimtab.testing.Builders.requests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.nodes.live.PriorityConfigMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExpandersTest {
    private final Scene scene = new Scene();

    @BeforeEach
    void threeSizes() {
        scene.group("exact", 10);
        scene.group("large", 10, capacity("cpu: 16, memory: 64Gi"));
        scene.group("spot-medium", 10, capacity("cpu: 6, memory: 24Gi"));
        scene.pending("web", 2, requests("cpu: 4, memory: 8Gi"));
    }

    @Test
    void leastWasteTakesTheTightestFit() {
        assertThat(scene.orders()).containsExactly("exact+2");
    }

    @Test
    void leastNodesTakesTheLargest() {
        scene.expanders = Expander.parse("least-nodes");
        assertThat(scene.orders()).containsExactly("large+1");
    }

    @Test
    void mostPodsTakesTheGroupThatServesThemAll() {
        scene.expanders = Expander.parse("most-pods");
        scene.pending("big", 1, requests("cpu: 8"));
        assertThat(scene.orders()).containsExactly("large+1");
    }

    @Test
    void randomFollowsItsGenerator() {
        scene.expanders = Expander.parse("random");
        Set<List<String>> seen = new HashSet<>();
        for (scene.seed = 0; scene.seed < 20; scene.seed++) {
            scene.restart();
            List<String> orders = scene.orders();
            scene.restart();
            assertThat(scene.orders()).isEqualTo(orders);
            seen.add(orders);
        }
        assertThat(seen).hasSize(3);
    }

    @Test
    void theHighestPriorityWinsAndTheNextExpanderBreaksItsTie() {
        prioritise("{10: ['.*'], 50: [medium, ^lar]}");
        assertThat(scene.orders()).containsExactly("spot-medium+2");
        assertThat(scene.about(Priorities.CONFIG_MAP).notice()).isEqualTo(Decision.Notice.NONE);
    }

    @Test
    void anUnmatchedGroupLosesEvenToANegativePriority() {
        prioritise("{-5: [large]}");
        assertThat(scene.orders()).containsExactly("large+1");
        assertThat(scene.about(Priorities.CONFIG_MAP).reason().code()).isEqualTo("PriorityConfigMapNotMatchedGroup");
    }

    @Test
    void noMatchKeepsAllGroups() {
        prioritise("{5: [nothing]}");
        assertThat(scene.orders()).containsExactly("exact+2");
        assertThat(scene.about(Priorities.CONFIG_MAP).reason().code()).isEqualTo("PriorityConfigMapNoGroupMatched");
    }

    @Test
    void aBadConfigMapKeepsAllGroupsAndNamesTheFault() {
        scene.group("a".repeat(60), 0);
        Map.of(
                        "",
                        "must be a map",
                        "{high: [large]}",
                        "'high' is not a whole number",
                        "{5: large}",
                        "priority 5 must have a list",
                        "5: [large\n6: x: y",
                        "line",
                        "{5: ['(large']}",
                        "priority 5: '(large' is not a regular expression",
                        "{5: ['((a{900}){900}){900}']}",
                        "more than 1000 times",
                        "{5: ['(?=large)']}",
                        "is not a regular expression",
                        "{5: [" + "x".repeat(513) + "]}",
                        "longer than 512")
                .forEach((yaml, fault) -> {
                    prioritise(yaml);
                    assertThat(scene.orders()).containsExactly("exact+2");
                    Decision warning = scene.about(Priorities.CONFIG_MAP);
                    assertThat(warning.reason().code()).isEqualTo("PriorityConfigMapInvalid");
                    assertThat(warning.notice()).isEqualTo(Decision.Notice.WARNING);
                    assertThat(warning.message()).contains(fault);
                });
    }

    @Test
    void patternsHaveGosSyntaxAndNoneCanStallAPass() {
        prioritise("{30: ['(.*a){20}b', '$" + "(|)".repeat(40) + "x'], 20: ['^l[[:alpha:]]{4}$'], 10: ['.*']}");

        assertThat(scene.orders()).containsExactly("large+1");
    }

    @Test
    void aRefusingGroupFallsBackToTheNextAtOnce() {
        prioritise("{30: [large], 20: [medium], 10: [exact]}");
        assertThat(scene.orders()).containsExactly("large+1");
        scene.health("large", "in backoff after failed scale-up", Scene.START);
        assertThat(scene.orders()).containsExactly("spot-medium+2");
    }

    @Test
    void anUntriedGroupGoesBeforeOneWhoseBackOffHasJustEnded() {
        prioritise("{30: [large], 20: [medium], 10: [exact]}");
        scene.health("large", null, Scene.START.minusSeconds(900));
        scene.health("spot-medium", "in backoff after failed scale-up", Scene.START);
        assertThat(scene.orders()).containsExactly("exact+2");
        scene.health("exact", null, Scene.START.minusSeconds(400));
        assertThat(scene.orders()).containsExactly("large+1");
    }

    @Test
    void aGroupThatCannotBeReadIsPassedOver() {
        scene.group(scene.group("exact").withProblem("its size cannot be read"), 0);
        assertThat(scene.orders()).hasSize(1).noneMatch(order -> order.startsWith("exact"));
    }

    @Test
    void unsupportedUnknownAndRepeatedExpandersAreRefusedByName() {
        assertThatThrownBy(() -> Expander.parse("priority,grpc"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("--expander: 'grpc' is not supported");
        assertThatThrownBy(() -> Expander.parse("cheapest")).hasMessageContaining("'cheapest' is not an expander");
        assertThatThrownBy(() -> Expander.parse("random,random")).hasMessageContaining("twice");
    }

    private void prioritise(String yaml) {
        scene.expanders = Expander.parse("priority,least-waste");
        ObjectNode configMap = Kind.CONFIG_MAP.blank(new Key("kube-system", Priorities.CONFIG_MAP));
        configMap.putObject("data").put("priorities", yaml);
        scene.priorities = PriorityConfigMap.read(configMap);
    }
}
