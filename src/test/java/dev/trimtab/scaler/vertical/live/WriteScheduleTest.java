package dev.trimtab.scaler.vertical.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteScheduleTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private final WriteSchedule turns = new WriteSchedule(Duration.ofMinutes(1), 1_000);

    @Test
    void vpasThatCameTogetherWriteEvenlyOverTenMinutes() {
        Map<Long, Long> byMinute = IntStream.range(0, 1_000)
                .mapToObj(number -> Duration.between(NOW, turns.next(new Key("shop", "app-" + number), NOW)))
                .collect(Collectors.groupingBy(Duration::toMinutes, Collectors.counting()));
        assertThat(byMinute).hasSize(10);
        assertThat(byMinute.values()).allSatisfy(writes -> assertThat(writes).isBetween(70L, 130L));
    }

    @Test
    void aLateWriteDoesNotMoveTheNextTurn() {
        Key vpa = new Key("shop", "app");
        Instant first = turns.next(vpa, NOW);
        assertThat(turns.next(vpa, first)).isEqualTo(first.plus(Duration.ofMinutes(10)));
        assertThat(turns.next(vpa, first.plusSeconds(90))).isEqualTo(first.plus(Duration.ofMinutes(10)));
    }
}
