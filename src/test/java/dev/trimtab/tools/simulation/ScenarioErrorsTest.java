package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.crds.Shipped;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioErrorsTest {
    private static final String GOOD = Shipped.file("scenarios/replicas-and-size.yaml");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            duration: 14d     | duration: soon         | duration: 'soon' is not a duration
            duration: 14d     | duration: 91d          | duration: must be above 0, and with the warmup at most 90d
            duration: 14d     | duration: 7m           | duration: must be a multiple of step
            step: 5m          | step: 0s               | step: must be whole seconds
            step: 5m          | stop: 5m               | stop: is not a field here
            step: 5m          | duration: 1h           | duration: is given twice
            step: 5m          | flags: [--no-such]     | flags[0]: unknown flag --no-such
            step: 5m          | flags: [--max-disruptions=0] | flags[0]: --max-disruptions
            step: 5m          | variants: [{name: a, without: [VPA]}] | variants[0].without[0]: the scenario has no object of kind VPA
            size: 2           | size: 11               | nodeGroups[0].size: must be a whole number from 1 to 10
            memory: 16Gi      | memory: 16GB           | nodeGroups[0].memory: '16GB' is not a quantity
            workload: web     | workload: shop         | load[0].workload: the scenario has no workload default/shop
            podMemory: 200Mi  | podMemory: -1          | load[0].podMemory: must be between 0
            podMemory: 200Mi  | podMemory: {noise: 1}  | load[0].podMemory.base: is required
            podMemory: 200Mi  | podMemory: {csv: none} | load[0].podMemory.csv:
            cpu: 1000m        | cpu: lots              | objects[0].spec.template.spec.containers[0].resources.requests.cpu: 'lots'
            maxReplicas: 40   | maxReplicas: 1         | objects[1].spec.maxReplicas: must be at least 2
            maxReplicas: 40   | maxReplicas: many      | objects[1].spec.maxReplicas:
            kind: VerticalPodAutoscaler | kind: CronJob | objects[2].kind: CronJob is not simulated
            replicas: 8       | replicas: 8: 9         | not YAML
            """)
    void aFaultNamesItsLineAndField(String right, String wrong, String message) {
        long line = GOOD.substring(0, GOOD.indexOf(right) + 1).lines().count();

        assertThatThrownBy(() -> Play.read(GOOD.replace(right, wrong)))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("s.yaml: line " + line + ": " + message);
    }

    @Test
    void aScalerNeedsItsTarget() {
        assertThatThrownBy(() -> Play.read(GOOD + Play.vpa("gone", "Recreate", "")))
                .hasMessageContaining("spec.targetRef: the scenario has no Deployment default/gone");
    }

    @Test
    void aliasesAndNestingAreBounded() {
        String laughs = IntStream.range(0, 12)
                .mapToObj(i -> "a" + (i + 1) + ": &a" + (i + 1) + " [" + ("*a" + i + ",").repeat(9) + "]\n")
                .collect(Collectors.joining("", "a0: &a0 [1]\n", ""));

        assertThatThrownBy(() -> Play.read(laughs))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("more than 2000000 values");
        assertThatThrownBy(() -> Play.read("load: &self [*self]"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("50 deep");
        assertThatThrownBy(() -> Play.read("[".repeat(100) + "]".repeat(100)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("50");
        assertThatThrownBy(() -> Play.read("")).isInstanceOf(BadInput.class).hasMessageContaining("is empty");
    }
}
