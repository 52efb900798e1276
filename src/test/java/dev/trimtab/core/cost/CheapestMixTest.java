package dev.trimtab.core.cost;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheapestMixTest {
    private static final long GIB = 1L << 30;

    @Test
    void everyPodThatFitsGetsOneNodeAndNoNodeOrGroupIsOverfilled() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 300; round++) {
            List<CheapestMix.Pods> pods = Stream.generate(() -> new CheapestMix.Pods(
                            random.nextLong(4000), random.nextLong(16 * GIB), random.nextInt(1, 20)))
                    .limit(random.nextInt(1, 6))
                    .toList();
            List<CheapestMix.NodeType> types = new ArrayList<>(Stream.generate(() -> new CheapestMix.NodeType(
                            random.nextDouble(0.05, 1),
                            random.nextLong(1000, 16_000),
                            random.nextLong(GIB, 64 * GIB),
                            random.nextInt(1, 30),
                            random.nextInt(4),
                            ImmutableIntArray.copyOf(random.ints(pods.size(), 0, 9))))
                    .limit(4)
                    .toList());
            types.add(type(5, 4, 16, pods.size()));

            List<CheapestMix.Filled> mix = CheapestMix.of(pods, types, Double.MAX_VALUE);

            for (CheapestMix.Filled node : mix) {
                CheapestMix.NodeType type = types.get(node.type());
                assertThat(IntStream.range(0, pods.size())
                                .mapToLong(each ->
                                        node.pods().get(each) * pods.get(each).cpuMillis())
                                .sum())
                        .isLessThanOrEqualTo(type.cpuMillis());
                assertThat(IntStream.range(0, pods.size())
                                .mapToLong(each ->
                                        node.pods().get(each) * pods.get(each).memoryBytes())
                                .sum())
                        .isLessThanOrEqualTo(type.memoryBytes());
                assertThat(node.pods().stream().sum()).isBetween(1, type.pods());
                assertThat(IntStream.range(0, pods.size()))
                        .allMatch(each -> node.pods().get(each) <= type.takes().get(each));
                assertThat(mix.stream()
                                .filter(other -> other.type() == node.type())
                                .count())
                        .isLessThanOrEqualTo(type.most());
            }
            assertThat(IntStream.range(0, pods.size()))
                    .allMatch(each ->
                            mix.stream().mapToInt(node -> node.pods().get(each)).sum()
                                    == pods.get(each).count());
        }
    }

    @Test
    void podsThatNeedCpuShareANodeWithPodsThatNeedMemory() {
        List<CheapestMix.Pods> pods =
                List.of(new CheapestMix.Pods(3000, 2 * GIB, 4), new CheapestMix.Pods(1000, 14 * GIB, 4));

        assertThat(CheapestMix.of(
                        pods,
                        List.of(type(0.17, 4, 8, 2), type(0.126, 2, 16, 2), type(0.192, 4, 16, 2)),
                        Double.MAX_VALUE))
                .extracting(CheapestMix.Filled::type)
                .containsExactly(2, 2, 2, 2);
    }

    @Test
    void theLastFewPodsGetASmallNodeAlthoughALargeOneHasTheBetterRate() {
        assertThat(CheapestMix.of(
                        List.of(new CheapestMix.Pods(1000, GIB, 34)),
                        List.of(type(0.6, 16, 64, 1), type(0.1, 2, 8, 1)),
                        Double.MAX_VALUE))
                .extracting(CheapestMix.Filled::type)
                .containsExactlyInAnyOrder(0, 0, 1);
    }

    private static CheapestMix.NodeType type(double price, int cores, int gibibytes, int kindsOfPod) {
        return new CheapestMix.NodeType(
                price,
                1000L * cores,
                gibibytes * GIB,
                110,
                1000,
                ImmutableIntArray.copyOf(Collections.nCopies(kindsOfPod, 110)));
    }
}
