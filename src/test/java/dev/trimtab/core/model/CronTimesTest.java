package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTimesTest {
    private static CronTimes cron(String expression, String zone) {
        return CronTimes.parse("start", expression, ZoneId.of(zone));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 8 * * *  | Europe/Zurich       | 2026-03-28T07:00:00Z | 2026-03-29T06:00:00Z
            0 8 * * *  | Europe/Zurich       | 2026-10-24T06:00:00Z | 2026-10-25T07:00:00Z
            30 2 * * * | Europe/Zurich       | 2026-03-28T01:30:00Z | 2026-03-29T01:00:00Z
            30 2 * * * | Europe/Zurich       | 2026-10-25T00:30:00Z | 2026-10-26T01:30:00Z
            30 * * * * | Europe/Zurich       | 2026-10-25T00:30:00Z | 2026-10-25T01:30:00Z
            30 1 * * * | America/New_York    | 2026-11-01T05:30:00Z | 2026-11-02T06:30:00Z
            30 2 * * * | America/New_York    | 2026-03-08T07:00:00Z | 2026-03-09T06:30:00Z
            0 0 * * *  | America/Santiago    | 2026-09-05T04:00:00Z | 2026-09-06T04:00:00Z
            15 2 * * * | Australia/Lord_Howe | 2026-10-02T15:45:00Z | 2026-10-03T15:30:00Z
            0 9 * * *  | Asia/Kathmandu      | 2026-03-28T03:15:00Z | 2026-03-29T03:15:00Z
            0 0 29 2 * | UTC                 | 2024-02-29T00:00:00Z | 2028-02-29T00:00:00Z
            """)
    void nothingComesBetweenTwoMomentsWhateverTheClocksDo(String expression, String zone, Instant one, Instant next) {
        for (Instant time : List.of(
                one,
                one.plusSeconds(1),
                one.plus(Duration.between(one, next).dividedBy(2)),
                one.plusSeconds(3_000),
                next.minusMillis(1))) {
            CronTimes times = cron(expression, zone);
            assertThat(List.of(times.last(time), times.next(time)))
                    .as("at %s", time)
                    .containsExactly(one, next);
        }
    }

    @Test
    void daysAreThoseOfCron() {
        Map<String, Predicate<LocalDateTime>> meanings = Map.of(
                "0 8 * * 1-5", day -> day.getDayOfWeek().getValue() <= 5,
                "0 8 * * MON-FRI", day -> day.getDayOfWeek().getValue() <= 5,
                "0 8 * * 0", day -> day.getDayOfWeek() == DayOfWeek.SUNDAY,
                "0 8 * * 7", day -> day.getDayOfWeek() == DayOfWeek.SUNDAY,
                "0 8 * * 0-6", _ -> true,
                "0 8 * * 0-4", day -> day.getDayOfWeek().getValue() % 7 <= 4,
                "0 8 * * 6,0", day -> day.getDayOfWeek().getValue() >= 6,
                "0 8 31 * *", day -> day.getDayOfMonth() == 31,
                "0 8 */10 * *", day -> day.getDayOfMonth() % 10 == 1,
                "0 8 13 * 5", day -> day.getDayOfMonth() == 13 || day.getDayOfWeek() == DayOfWeek.FRIDAY);
        meanings.forEach((expression, means) -> {
            List<Instant> moments = IntStream.range(0, 450)
                    .mapToObj(LocalDateTime.of(2025, 11, 1, 8, 0)::plusDays)
                    .filter(means)
                    .map(day -> day.toInstant(ZoneOffset.UTC))
                    .toList();
            CronTimes times = cron(expression, "UTC");
            for (int i = 1; i < moments.size(); i++) {
                Instant time = i % 2 == 0 ? moments.get(i - 1) : moments.get(i).minusSeconds(3_600);
                assertThat(List.of(times.last(time), times.next(time)))
                        .as("%s at %s", expression, time)
                        .isEqualTo(moments.subList(i - 1, i + 1));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0 8 * *", "0 0 8 * * *", "61 8 * * *", "0 8 30 2 *", "*/0 * * * *", "at eight"})
    void aBadExpressionIsRefusedWithItsField(String expression) {
        assertThatThrownBy(() -> cron(expression, "UTC"))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("start: ");
    }
}
