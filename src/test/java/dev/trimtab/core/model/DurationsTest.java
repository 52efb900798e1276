package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0,PT0S", "1h30m,PT1H30M", "1.5h,PT1H30M", "250ms,PT0.25S", "8d,PT192H", "1m0.5s,PT60.5S"})
    void readsGoSyntax(String text, Duration duration) {
        assertThat(Durations.parse(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "5x", "-1s", "1h 30m", "PT10M", "999999999999h"})
    void refusesAnythingElseAndQuotesIt(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("'" + text + "'");
    }

    @ParameterizedTest
    @CsvSource({"PT9M50S,9m50s", "PT1H,1h0m0s", "PT0S,0s", "PT0.1S,100ms"})
    void writesGoSyntax(Duration duration, String text) {
        assertThat(Durations.format(duration)).isEqualTo(text);
    }
}
