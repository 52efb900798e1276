package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapTrimTest {
    private final List<Long> collectedAt = new ArrayList<>();
    private long heap = 100;
    private long live = 100;
    private final HeapTrim trim = new HeapTrim(() -> heap, 16, () -> {
        collectedAt.add(heap);
        heap = live;
    });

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
