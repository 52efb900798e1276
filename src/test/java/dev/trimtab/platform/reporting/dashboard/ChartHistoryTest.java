package dev.trimtab.platform.reporting.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChartHistoryTest {
    private final ChartHistory history = new ChartHistory(3);

    @Test
    void aSeriesThatChangesLateKeepsItsEarlierPoints() {
        history.add(1, 5, Double.NaN);
        history.add(1, 5, Double.NaN);
        history.add(1, 6, 7);

        assertThat(history.columns(times(4))).hasToString("[[1,2,3],[1.0,1.0,1.0],[5.0,5.0,6.0],[null,null,7.0]]");
    }

    @Test
    void onlyTheLatestPointsAreKept() {
        int added = ChartHistory.POINTS + 10;
        for (int point = 0; point < added; point++) {
            history.add(point, 5, point < added - 1 ? 0 : 1);
        }

        var columns = history.columns(times(added));
        assertThat(columns).allMatch(column -> column.size() == ChartHistory.POINTS);
        assertThat(columns).extracting(column -> column.get(0).asInt()).containsExactly(10, 10, 5, 0);
        assertThat(columns)
                .extracting(column -> column.get(ChartHistory.POINTS - 1).asInt())
                .containsExactly(added - 1, added - 1, 5, 1);
    }

    private static List<Instant> times(int count) {
        return LongStream.range(0, count).mapToObj(Instant::ofEpochSecond).toList();
    }
}
