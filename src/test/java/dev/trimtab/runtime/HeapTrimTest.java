package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapTrimTest {
    private final List<Long> collectedAt = new ArrayList<>();
    private long heap = 100;
    private long live = 100;
    private Instant now = Instant.EPOCH;
    private Duration pause = Duration.ZERO;
    private final HeapTrim trim = new HeapTrim(
            () -> heap,
            16,
            () -> {
                collectedAt.add(heap);
                heap = live;
                now = now.plus(pause);
            },
            () -> now);

    @Test
    void howeverFastGarbageComesTheProcessIsStoppedForATwentiethOfItsTime() {
        pause = Duration.ofMillis(500);
        while (now.isBefore(Instant.ofEpochSecond(100))) {
            heap += 1_000;
            trim.run();
            now = now.plusSeconds(1);
        }

        assertThat(collectedAt).hasSize(10);
    }

    @Test
    void garbageIsCollectedEachTimeThatItIsAnEighthOfTheHeapBesideTheYoungGeneration() {
        for (int step = 0; step < 7; step++) {
            heap += 10;
            trim.run();
        }
        assertThat(collectedAt).containsExactly(130L, 130L);
    }

    @Test
    void aHeapThatIsInUseIsNotCollectedAgainAndAgain() {
        heap = 400;
        live = 400;
        trim.run();
        trim.run();
        assertThat(collectedAt).containsExactly(400L);
    }
}
