package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SizeFromDemandTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Ref HPA = new Ref("autoscaling/v2", "HorizontalPodAutoscaler", new Key("default", "web"), "");

    private final DemandHistory demand = new DemandHistory();
    private Instant now = Instant.parse("2025-01-06T07:13:00Z");

    @Test
    void aSpikeShorterThanFiveMinutesIsNoPeak() {
        hold(1000, 10);
        hold(9000, 5);
        hold(1000, 10);
        assertThat(demand.peak()).hasValue(1000);

        hold(3000, 6);
        assertThat(demand.peak()).hasValue(3000);
    }

    @Test
    void aLevelIsNotHeldAcrossAGapInTheSamples() {
        hold(9000, 1);
        now = now.plus(Duration.ofHours(1));
        hold(9000, 1);

        assertThat(demand.peak()).isEmpty();
    }

    @Test
    void aPeakIsForgottenAfterEightDays() {
        hold(9000, 10);
        hold(1000, 8 * 1440 - 5);
        assertThat(demand.peak()).hasValue(9000);

        hold(1000, 10);
        assertThat(demand.peak()).hasValue(1000);
    }

    @Test
    void floorComesFromThePeakAndCeilingFromTheMedian() {
        hold(4000, 100);
        hold(8000, 20);

        assertThat(size(2, 40)).isEqualTo(new SizeFromDemand(400, 4000));
        assertThat(size(0, 40).ceiling()).as("minReplicas counts as 1").isEqualTo(8000);
        assertThat(size(40, 40).ceiling()).as("never below 1.25 floors").isEqualTo(500);
    }

    @Test
    void growthIsPromptAndShrinkingWaitsADayAfterAnyChange() {
        hold(4000, 1500);
        SizeFromDemand size = size(2, 40);

        assertThat(size.next(199, demand, now, now)).isEqualTo(250);
        assertThat(size.next(200, demand, null, now)).isEqualTo(200);
        assertThat(size.next(5000, demand, null, now)).isEqualTo(5000);
        assertThat(size.next(5001, demand, now.minus(Duration.ofHours(23)), now))
                .isEqualTo(5001);
        assertThat(size.next(5001, demand, now.minus(Duration.ofHours(24)), now))
                .isEqualTo(4000);
    }

    private void hold(long millis, int samples) {
        for (int sample = 0; sample < samples; sample++) {
            demand.add(now, millis, MINUTE);
            now = now.plus(MINUTE);
        }
    }

    private SizeFromDemand size(int min, int max) {
        return SizeFromDemand.of(demand, new ReplicaTargets.Target(HPA, min, max, List.of()), 50)
                .orElseThrow();
    }
}
