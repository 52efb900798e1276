package dev.trimtab.scaler.predictive.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClockChangeTest {
    private static final double HOUR = 1 / 24.0;

    @ParameterizedTest
    @CsvSource({"1,false", "-1,false", "1,true", "-1,true"})
    void aRushThatMovesWithTheClocksIsForeseenByItsThirdDay(int hoursLater, boolean weekdaysOnly) {
        int change = 20;
        int third = weekdaysOnly ? 23 : 22;
        DoubleUnaryOperator load = day ->
                weekdaysOnly && day % 7 >= 5 ? 100 : Synthetic.rush(day < change ? day : day - hoursLater * HOUR);
        double start = third + (9 + hoursLater) * HOUR;
        Model model = (Model) Forecaster.DEFAULT.fit(Synthetic.series(third, 0.03, load));

        Outlook outlook = model.given(Synthetic.series(start - HOUR / 6, 0.03, load));

        assertThat(outlook.at(Synthetic.day(start + HOUR / 60)).value()).isGreaterThan(400);
    }

    @Test
    void oneLateDayIsNoChangeOfTheClocks() {
        Series history = Synthetic.series(10, 0.03, day -> Synthetic.rush(day < 9 ? day : day - HOUR));
        assertThat(ClockChange.undo(history)).isEqualTo(history);
    }

    @Test
    void aHistoryWithoutAChangeStaysAsItIs() {
        for (DoubleUnaryOperator shape :
                List.of(Synthetic::rush, Synthetic::weekly, _ -> 100, Synthetic.randomWalk(1))) {
            Series history = Synthetic.series(21, 0.1, shape);
            assertThat(ClockChange.undo(history)).isEqualTo(history);
        }
    }
}
