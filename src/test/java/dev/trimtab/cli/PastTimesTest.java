package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PastTimesTest {
    private static final Instant NOW = Instant.parse("2026-05-01T09:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "2026-05-01T03:15:07Z, 2026-05-01T03:15:07Z", "2026-05-01T05:15:07+02:00, 2026-05-01T03:15:07Z",
                "2026-05-01 03:15, 2026-05-01T03:15:59Z",
        "03:15, 2026-05-01T03:15:59Z", "23:15:07, 2026-04-30T23:15:07Z", "9h, 2026-05-01T00:00:00Z"
    })
    void aTimeIsReadAsPeopleGiveIt(String given, Instant meant) {
        assertThat(PastTimes.parse("--at", given, NOW)).isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"last night", "25:00", "2026-05-02T03:15:00Z", ""})
    void anythingElseNamesTheFlag(String given) {
        assertThatThrownBy(() -> PastTimes.parse("--at", given, NOW))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("--at: ");
    }
}
