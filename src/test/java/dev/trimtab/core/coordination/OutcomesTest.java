package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutcomesTest {
    private static final Ref NODE = new Ref("v1", "Node", Key.clusterWide("a"), "uid");
    private static final Attempt DRAIN = new Attempt(Attempt.Kind.DRAIN, NODE.id());

    private final Outcomes outcomes = new Outcomes(_ -> {});

    @Test
    void thePauseGrowsToADayAndASuccessResetsIt() {
        assertThat(IntStream.range(0, 6).mapToObj(_ -> fail("").toMinutes()))
                .containsExactly(15L, 60L, 240L, 960L, 1440L, 1440L);
        outcomes.met(DRAIN);
        assertThat(fail("")).hasMinutes(15);
    }

    @Test
    void newCircumstancesEndThePauseAndOldOnesDoNot() {
        fail("one");
        assertThat(outcomes.holding(DRAIN, "two", Instant.EPOCH)).isEmpty();
        fail("two");
        assertThat(outcomes.holding(DRAIN, "one", Instant.EPOCH)).isPresent();
    }

    @Test
    void oldFailuresAreForgotten() {
        fail("");
        assertThat(outcomes.save(Instant.EPOCH.plus(Duration.ofDays(1))).setbacks())
                .hasSize(1);
        assertThat(outcomes.save(Instant.EPOCH.plus(Duration.ofDays(3))).setbacks())
                .isEmpty();
    }

    private Duration fail(String circumstances) {
        outcomes.failed(
                new Expectation(DRAIN, NODE, "it to go", circumstances, List.of(), Instant.EPOCH, Instant.EPOCH),
                "it stayed",
                Instant.EPOCH);
        return Duration.between(
                Instant.EPOCH,
                outcomes.holding(DRAIN, circumstances, Instant.EPOCH)
                        .orElseThrow()
                        .until());
    }
}
