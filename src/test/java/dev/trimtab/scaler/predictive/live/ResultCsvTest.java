package dev.trimtab.scaler.predictive.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.ForecastTable;
import dev.trimtab.scaler.predictive.source.Subjects;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultCsvTest {
    private static final ForecastMetric CPU = Subjects.CPU_50;

    @Test
    void columnsComeInAnyOrderAndRowsThatAreNoNumbersAreSkipped() {
        ForecastTable table = ResultCsv.read("""
                ,ds,yhat,yhat_lower,yhat_upper,timestamp
                0,"2026-01-01, early",2e9,1e9,3e9,600
                1,x,NaN,1,3,660
                2,x,2,1,3,soon
                3,x,-2e9,-3e9,1e9,780
                """, CPU);

        assertThat(table.rows().values())
                .containsExactly(
                        new Forecast(Instant.ofEpochSecond(600), 2, 1, 3, 2),
                        new Forecast(Instant.ofEpochSecond(780), 0, 0, 1, 0));
        assertThat(ResultCsv.read(ResultCsv.write(List.copyOf(table.rows().values()), CPU), CPU))
                .isEqualTo(table);
    }

    @Test
    void aRaggedRowOrAMissingColumnRefusesTheFile() {
        assertThatThrownBy(() -> ResultCsv.read("timestamp,yhat,yhat_lower,yhat_upper\n1,2,3\n", CPU))
                .hasMessageContaining("number of fields");
        assertThatThrownBy(() -> ResultCsv.read("timestamp,yhat,yhat_lower,yhat_upper\n1,2,3,4,5\n", CPU))
                .hasMessageContaining("number of fields");
        assertThatThrownBy(() -> ResultCsv.read("timestamp,yhat\n1,2\n", CPU)).hasMessageContaining("yhat_upper");
        assertThat(ResultCsv.read("", CPU).rows()).isEmpty();
    }
}
