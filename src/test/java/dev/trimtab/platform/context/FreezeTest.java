package dev.trimtab.platform.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FreezeTest {
    private static Freeze freeze(String data) {
        return Freeze.read(Json.documents("{data: {" + data + "}}").getFirst());
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-28T20:59:59Z, false",
        "2026-03-28T21:00:00Z, true",
        "2026-03-29T04:59:59Z, true",
        "2026-03-29T05:00:00Z, false",
        "2026-03-29T20:00:00Z, true"
    })
    void itBeginsByTheLocalClockAndLastsItsLength(Instant time, boolean inForce) {
        assertThat(freeze("schedule: '0 22 * * *', for: 8h, timeZone: Europe/Zurich")
                        .at(time)
                        .isPresent())
                .isEqualTo(inForce);
    }

    @Test
    void oneThatCannotBeReadHoldsAndNamesItsKey() {
        assertThat(freeze("schedule: '0 22 * * *', for: long")
                        .at(Instant.EPOCH)
                        .orElseThrow()
                        .describe())
                .contains("cannot be read: for: ");
    }
}
