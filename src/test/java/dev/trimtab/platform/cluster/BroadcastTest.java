package dev.trimtab.platform.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BroadcastTest {
    @Test
    void mergedStreamsLoseNothingWhenTheyEmitAtOnce() {
        Broadcast<Integer> one = new Broadcast<>();
        Broadcast<Integer> other = new Broadcast<>();
        List<Integer> seen = new ArrayList<>();
        Broadcast.merged(List.of(one.stream(), other.stream())).subscribe().with(item -> {
            seen.add(item);
            if (item == 0) {
                IntStream.rangeClosed(1, 1000).forEach(other::send);
            }
        });

        one.send(0);

        assertThat(seen).hasSize(1001);
    }
}
