package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.forecast.Synthetic;
import dev.trimtab.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForecastCommandTest {
    private final Path folder;

    ForecastCommandTest(@TempDir Path folder) {
        this.folder = folder;
    }

    private static List<String> rows(Series series) {
        return IntStream.range(0, series.size())
                .mapToObj(i -> series.time(i) + "," + series.value(i))
                .toList();
    }

    private Path save(String name, List<String> rows) throws IOException {
        return Files.writeString(folder.resolve(name), "timestamp,value\n" + String.join("\n", rows));
    }

    private Path constant(double days) throws IOException {
        return save("constant.csv", rows(Synthetic.series(days, 0, _ -> 2.5)));
    }

    @Test
    void itPrintsEachStepUpToTheHorizon() throws IOException {
        assertThat(Invocation.of("forecast", constant(2), "--horizon", "10m").success())
                .isEqualTo("""
                timestamp,forecast,lower,upper
                2025-01-08T00:00:00Z,2.5,2.5,2.5
                2025-01-08T00:05:00Z,2.5,2.5,2.5
                """);
    }

    @Test
    void aBacktestPrintsEachPointOfTheSpan() throws IOException {
        assertThat(Invocation.of("forecast", constant(2), "--backtest", "1d")
                        .success()
                        .lines())
                .hasSize(289)
                .startsWith("timestamp,actual,forecast,upper", "2025-01-07T00:00:00Z,2.5,2.5,2.5");
    }

    @Test
    void laterRowsWithOtherValuesAndAnotherStepChangeNoEarlierForecast() throws IOException {
        Series series = Synthetic.series(3, 0.1, Synthetic::daily);
        Instant cutoff = Synthetic.day(2.25);
        List<String> changed = new ArrayList<>(rows(series.until(cutoff)));
        Series finer = Synthetic.series(Duration.ofSeconds(30), 3, 0.1, 1, _ -> 1e6);
        changed.addAll(rows(finer.from(cutoff.plusSeconds(60)).until(series.end())));
        List<String> before = forecastColumns(save("before.csv", rows(series)));
        List<String> after = forecastColumns(save("after.csv", changed));
        int blind = 1 + 72 + 3;
        assertThat(after.subList(0, blind)).isEqualTo(before.subList(0, blind));
        assertThat(after.get(blind)).isNotEqualTo(before.get(blind));
    }

    private static List<String> forecastColumns(Path file) {
        return Invocation.of("forecast", file, "--horizon", "10m", "--backtest", "1d")
                .success()
                .lines()
                .map(line -> line.replaceFirst(",[^,]*", ""))
                .toList();
    }

    @Test
    void rawModeIgnoresTheLatestLevel() throws IOException {
        Path file = save("surge.csv", rows(Synthetic.series(4, 0, day -> day < 3.95 ? 100 : 300)));
        assertThat(firstForecast(Invocation.of("forecast", file))).isBetween(280.0, 320.0);
        assertThat(firstForecast(Invocation.of("forecast", file, "--mode", "raw")))
                .isBetween(90.0, 110.0);
    }

    private static double firstForecast(Invocation run) {
        return Double.parseDouble(run.success().lines().toList().get(1).split(",", -1)[1]);
    }

    @Test
    void changePointsAreScoredAndDrawnAndTheFilesNameStaysText() throws Exception {
        Path file = save("<b>&.csv", rows(Synthetic.series(4, 0.02, day -> day < 2 ? 100 : 300)));
        Path plot = folder.resolve("plot.svg");
        Invocation run = Invocation.of("forecast", file, "--change-points", "--plot", plot);
        assertThat(run.success()).startsWith("timestamp,score\n").contains("Z,0.9");
        assertThat(run.err()).contains("change point at 2025-01-08T00:00:00Z");
        var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(plot.toFile());
        assertThat(svg.getElementsByTagName("title").item(0).getTextContent()).isEqualTo("<b>&.csv");
        assertThat(plot)
                .content()
                .contains("\"history\"", "\"forecast\"", "\"band\"", "\"change\"")
                .doesNotContain("NaN");
    }

    @Test
    void badInputIsNamed() throws IOException {
        Path file = constant(0.25);
        assertThat(Invocation.of("forecast", file).refusal()).contains("needs 24h", "18h0m0s is missing");
        assertThat(Invocation.of("forecast", file, "--horizon", "0").refusal()).contains("--horizon");
        assertThat(Invocation.of("forecast", file, "--window-size", "0").refusal())
                .contains("--window-size must be");
        assertThat(Invocation.of("forecast", file, "--timezone", "Mars").refusal())
                .contains("--timezone");
        assertThat(Invocation.of("forecast", folder.resolve("absent.csv")).refusal())
                .contains("absent.csv: no such file");
        assertThat(Invocation.of("forecast", constant(2), "--plot", file).refusal())
                .contains("would overwrite");
        assertThat(Invocation.of("forecast", file, "--horizon", "1000d").refusal())
                .contains("--horizon", "limit");
    }

    @Test
    void onTheTracesItBeatsProphetAndTheLastValueWithAnHonestBand() {
        List<String[]> table = Invocation.of("bench", "forecast", "--traces", SharedData.path("traces"))
                .success()
                .lines()
                .skip(1)
                .map(line -> line.split(" {2,}", -1))
                .toList();
        assertThat(table).filteredOn(row -> row.length == 6).hasSize(12).allSatisfy(row -> {
            assertThat(Double.parseDouble(row[3])).as(row[0]).isLessThan(1);
            assertThat(Double.parseDouble(row[5].replace("%", ""))).as(row[0]).isBetween(85.0, 95.0);
        });
        assertThat(table)
                .filteredOn(row -> row[0].equals("geometric mean"))
                .map(row -> Double.parseDouble(row[3]))
                .satisfiesExactly(
                        tenMinutes -> assertThat(tenMinutes).isLessThan(0.37),
                        anHour -> assertThat(anHour).isLessThan(0.455));
    }

    @ParameterizedTest
    @CsvSource({"Zeit, zeit", "'', 1"})
    void aTimeColumnOfAnyNameIsFoundByItsFlag(String name, String flag) throws IOException {
        Path usual = constant(2);
        Path file = Files.writeString(
                folder.resolve("other.csv"), Files.readString(usual).replace("timestamp", name));

        assertThat(Invocation.of("forecast", file).refusal()).contains("--time-column");
        assertThat(Invocation.of("forecast", file, "--time-column", flag).success())
                .isEqualTo(Invocation.of("forecast", usual).success());
    }

    @Test
    void anAnswerOfPrometheusIsNamedAsJson() throws IOException {
        Path file = Files.writeString(
                folder.resolve("query.json"),
                "{\"status\":\"success\",\"data\":{\"result\":[{\"values\":[[1,\"2\"]]}]}}");

        assertThat(Invocation.of("forecast", file).refusal()).contains("is JSON", "not CSV");
    }
}
