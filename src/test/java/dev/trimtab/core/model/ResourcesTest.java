package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ResourcesTest {
    private static final Quantity ONE = Quantity.parse("1");
    private static final Quantity TWO = Quantity.parse("2");

    @Test
    void cpuMemoryAndOtherResourcesAreMergedAlike() {
        Resources some = new Resources(Map.of("cpu", ONE, "example.com/disk", TWO));
        Resources more = new Resources(Map.of("cpu", TWO, "memory", ONE, "example.com/disk", ONE, "pods", ONE));

        assertThat(some.plus(more)).hasToString("cpu 3, example.com/disk 3, memory 1, pods 1");
        assertThat(some.max(more)).hasToString("cpu 2, example.com/disk 2, memory 1, pods 1");
        assertThat(more.overriddenBy(some)).hasToString("cpu 1, example.com/disk 2, memory 1, pods 1");
    }

    @Test
    void aListIsTheSameHoweverItWasBuiltAndZeroIsNotAbsent() {
        Resources built = Resources.NONE.with("pods", ONE).with("memory", TWO);
        Resources read = new Resources(Map.of("memory", TWO, "pods", ONE));

        assertThat(built).isEqualTo(read).hasSameHashCodeAs(read).isNotEqualTo(read.with("cpu", Quantity.ZERO));
        assertThat(built.amounts()).containsOnlyKeys("memory", "pods");
    }
}
