package dev.trimtab.scaler.predictive.live.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReachabilityTest {
    private static final Instant START = Instant.parse("2026-03-10T09:00:00Z");
    private static final Condition DOWN = new Condition("False", "FailedDiscoveryCheck", "timeout", START);
    private static final Condition UP = new Condition("True", "Passed", "", START);

    private final Reachability reachability = new Reachability();

    @Test
    void aShortOutageIsSatOut() {
        assertThat(reachability.judge(DOWN, START)).isEmpty();
        assertThat(reachability.judge(UP, START.plusSeconds(30))).isEmpty();
        assertThat(reachability.judge(DOWN, START.plusSeconds(60))).isEmpty();
    }

    @Test
    void anApiServiceThatStaysUnreachableIsWithdrawnForLongerEachTime() {
        Instant now = START;
        List<Long> minutes = new ArrayList<>();
        for (int attempt = 0; attempt < 7; attempt++) {
            assertThat(reachability.judge(null, now)).isEmpty();
            assertThat(reachability.judge(DOWN, now)).isEmpty();
            now = reachability.nextChange().orElseThrow();
            Instant until = reachability.judge(DOWN, now).orElseThrow().until();
            assertThat(reachability.judge(null, until.minusSeconds(1))).isPresent();
            minutes.add(Duration.between(now, until).toMinutes());
            now = until;
        }

        assertThat(minutes).containsExactly(10L, 20L, 40L, 80L, 160L, 320L, 360L);
    }
}
