package dev.trimtab.lab.sandbox.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.reporting.DecisionJson;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NarratorTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final List<String> lines = new ArrayList<>();
    private final Narrator narrator = new Narrator(lines::add, InstantSource.fixed(START));

    @Test
    void everyActionIsToldOnOneLine() {
        narrator.tell(decision(65, "scale-up", "SuccessfulRescale", "1 to\n4"));
        narrator.tell(decision(68, "scale-up", "SuccessfulRescale", "4 to 5"));

        assertThat(lines)
                .containsExactly(
                        " 1:05  horizontal  scale-up    php: 1 to 4", " 1:08  horizontal  scale-up    php: 4 to 5");
    }

    @Test
    void aRoutineHoldIsNotToldAndAnyOtherOnlyNowAndThen() {
        narrator.tell(decision(1, "hold", "DesiredWithinRange", "routine"));
        narrator.tell(decision(2, "hold", "ScaleDownStabilized", "first"));
        narrator.tell(decision(30, "hold", "ScaleDownStabilized", "soon after"));
        narrator.tell(decision(400, "hold", "ScaleDownStabilized", "much later"));

        assertThat(lines)
                .map(line -> line.substring(line.indexOf("php: ")))
                .containsExactly("php: first", "php: much later");
    }

    private static DecisionJson decision(int second, String action, String reason, String message) {
        return new DecisionJson(
                second,
                START.plusSeconds(second).toString(),
                "horizontal",
                action,
                reason,
                message,
                new DecisionJson.Subject("HorizontalScaler", "default", "php"),
                Map.of(),
                null,
                List.of(),
                false,
                "",
                0);
    }
}
