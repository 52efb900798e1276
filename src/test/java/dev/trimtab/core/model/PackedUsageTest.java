package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PackedUsageTest {
    /** The first two have one hash, and so have all names that differ only in those. */
    private static final List<String> SYLLABLES = List.of("c0", "an", "x1", "zz");

    @Property(tries = 100, seed = "1")
    void itAnswersAsAMapOfTheSamplesWouldAlsoForEqualHashesAndRepeatedPods(@ForAll long seed) {
        assertThat(SYLLABLES.get(0)).hasSameHashCodeAs(SYLLABLES.get(1));
        Random random = new Random(seed);
        Map<Key, PodUsage> expected = new HashMap<>();
        PackedUsage.Builder builder = new PackedUsage.Builder(random.nextInt(40));
        for (int count = random.nextInt(40); count > 0; count--) {
            PodUsage sample = new PodUsage(
                    key(random),
                    Instant.ofEpochSecond(count),
                    Duration.ofMillis(random.nextInt(30_000)),
                    IntStream.range(0, random.nextInt(4))
                            .mapToObj(at ->
                                    new PodUsage.ContainerUsage("c" + at, random.nextLong(-1, 9), random.nextLong()))
                            .toList());
            expected.put(sample.pod(), sample);
            builder.add(sample);
        }
        PackedUsage packed = builder.build();

        assertThat(new HashMap<>(packed)).isEqualTo(expected);
        for (int asked = 0; asked < 200; asked++) {
            Key pod = key(random);
            assertThat(packed.get(pod)).isEqualTo(expected.get(pod));
        }
    }

    private static Key key(Random random) {
        return new Key("n" + random.nextInt(3), SYLLABLES.get(random.nextInt(4)) + SYLLABLES.get(random.nextInt(4)));
    }
}
