package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TableTest {
    @Property(tries = 50, seed = "1")
    void indexesFollowEveryChangeAndWhatWasReadNeverChanges(@ForAll long seed) {
        Random random = new Random(seed);
        Table<String> table = new Table<>();
        Set<Character> announced = new HashSet<>();
        Table<String>.Index<Character> index = table.index(
                row -> row.startsWith("0") ? null : row.charAt(0),
                (value, present) -> assertThat(present ? announced.add(value) : announced.remove(value))
                        .isTrue());
        Map<Key, String> expected = new HashMap<>();
        List<Map.Entry<List<String>, List<String>>> readAndItsCopy = new ArrayList<>();
        for (int step = 0; step < 200; step++) {
            Key key = Key.clusterWide("k" + random.nextInt(12));
            String row = random.nextInt(4) == 0 ? null : random.nextInt(4) + "-" + random.nextInt(3);
            table.put(key, row);
            expected.compute(key, (_, _) -> row);
            if (random.nextBoolean()) {
                char value = (char) ('1' + random.nextInt(3));
                assertThat(index.get(value))
                        .containsExactlyInAnyOrderElementsOf(expected.values().stream()
                                .filter(each -> each.charAt(0) == value)
                                .toList());
                assertThat(table.all()).containsExactlyInAnyOrderElementsOf(expected.values());
                assertThat(index.values()).isEqualTo(announced);
                readAndItsCopy.add(Map.entry(index.get(value), new ArrayList<>(index.get(value))));
            }
        }
        assertThat(readAndItsCopy).allMatch(read -> read.getKey().equals(read.getValue()));
    }
}
