package dev.trimtab.tools.input;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.predictive.forecast.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SeriesCsvTest {
    private static final Instant START = Instant.parse("2025-01-13T19:00:00Z");
    private static final Duration STEP = Duration.ofMinutes(5);
    private static final Series CLEAN = Series.of(START, STEP, 1.5, 1200);

    private final Path file;

    SeriesCsvTest(@TempDir Path folder) {
        file = folder.resolve("load.csv");
    }

    /** In the text, A and B stand for the two times of the clean series. */
    private Series read(String text, CsvOptions options, @Nullable String column) throws IOException {
        Files.writeString(
                file,
                text.replaceAll("\\bA\\b", START.toString())
                        .replaceAll("\\bB\\b", START.plus(STEP).toString()));
        return SeriesCsv.read(file, options, column);
    }

    private Series read(String text) throws IOException {
        return read(text, CsvOptions.DEFAULT, null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timestamp,value\nA,1.5\nB,1200",
                "\uFEFFTimestamp , VALUE \r\nA , 1.5 \r\n\r\n,\r\nB,1.2e3\r\n",
                "value\tnote\ttimestamp\n1.5\ta, b\tA\n1200\t\tB",
                "timestamp;value\nA;1,5\nB;1.200",
                "timestamp|value|\nA|1.5|\nB|1 200|",
                "sep=^\ntimestamp^value\nA^1.5\nB^1'200",
                "Load, by \"region\"\nDate,today\n\ntimestamp,value\nA,1.5\n# restarted\ntimestamp,value\nB,\"1,200\"",
                "sep=,\n\"Time\",\"sum(rate(http{code=\"\"200\"\"}[5m]))\"\nB,1.20 K req/s\nA,1.5 req/s",
                "Time,p99\nA,1500 µs\nB,1.2 s",
                "Time,load\n2025-01-13 18:55:00,undefined\nA,1.5%\nB,1200%\nB,1200%\n2025-01-13 19:10:00,null"
            })
    void filesAsPeopleSaveThemGiveTheCleanSeries(String text) throws IOException {
        assertThat(read(text)).isEqualTo(CLEAN);
    }

    @Test
    void aSpreadsheetsUnicodeTextIsRead() throws IOException {
        Files.writeString(file, "\uFEFFtimestamp\tvalue\r\n1736794800\t1.5\r\n1736795100\t1200\r\n", UTF_16LE);
        assertThat(SeriesCsv.read(file, CsvOptions.DEFAULT, null)).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-01-13 19:00",
                "2025-01-13T20:00:00.000+01:00",
                "2025/1/13 19:00:00",
                "2025-01-13 14:00:00-0500",
                "2025-01-13 19:00:00 +0000 UTC",
                "2025-01-13 19:00:00+00",
                "13.01.2025 19:00",
                "13/01/2025 19:00:00",
                "1/13/2025 7:00 PM",
                "1/13/2025, 7:00:00\u202FPM",
                "13-Jan-2025 19:00",
                "13-Jan-25 19:00",
                "13.01.25 19:00",
                "Monday, January 13, 2025 at 7:00 PM",
                "January 13, 2025 7:00 pm",
                "Mon, 13 Jan 2025 19:00:00 GMT",
                "20250113T190000Z",
                "1736794800",
                "1736794800.000",
                "1736794800000",
                "1736794800000000000"
            })
    void timesMayBeSpelledInManyWays(String time) throws IOException {
        assertThat(read("timestamp;value\n" + time + ";1").start()).isEqualTo(START);
    }

    @Test
    void aLaterRowOrAnOptionSettlesWhatIsAmbiguous() throws IOException {
        assertThat(read("time;value\n12/01/2025;1,234\n13/01/2025;0,5"))
                .isEqualTo(Series.of(Instant.parse("2025-01-12T00:00:00Z"), Duration.ofDays(1), 1.234, 0.5));
        var options =
                new CsvOptions(ZoneId.of("Asia/Tokyo"), CsvOptions.DateOrder.MDY, CsvOptions.DecimalMark.POINT, null);
        assertThat(read("time;a;b\n02/01/25 09:00;1;1,234", options, "b"))
                .isEqualTo(Series.of(Instant.parse("2025-02-01T00:00:00Z"), STEP, 1234));
    }

    @Test
    void theHourThatIsWrittenTwiceIsReadInOrder() throws IOException {
        String text = "time,value\n"
                + Stream.of("1:40", "2:00", "2:20", "2:40", "2:00", "2:20", "2:40", "3:00")
                        .map(time -> "2025-10-26 " + time + ",1\n")
                        .collect(Collectors.joining());
        assertThat(read(text, new CsvOptions(ZoneId.of("Europe/Zurich"), null, null, null), null)
                        .observed())
                .hasMinutes(160);
    }

    @Test
    void absentRowsAndNaNAreGapsAndJitterIsNot() throws IOException {
        assertThat(read("time,value\n1736794800,1\n1736795101,2\n1736795399,NaN\n1736795702,4\n1736796300,6"))
                .isEqualTo(Series.of(START, STEP, 1, 2, Double.NaN, 4, Double.NaN, 6));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            `` => is empty
            timestamp,value => no rows of data
            A,1~B,2 => no header with a timestamp column
            time,a,b~A,1,2 => name the one to forecast with --column
            time,value,Value~A,1,2 => two columns are named
            time,value~A,1~B,abc => line 3, column 2 (value): 'abc' is not a number
            time,value~A,1~B,12abc => line 3, column 2 (value): '12abc' is not a number without a unit
            time,value~A,1.2.3 => '1.2.3' is not a number
            time,value~A,~B,null => the column 'value' has no number in any row
            time,value~A,1~Total,1 => line 3, column 1 (time): 'Total' is not a time
            time,value~A,#DIV/0! => line 2, column 2 (value): '#DIV/0!' is not a number
            time,value~A,1e999 => is too large
            time,value~A,1,5 => line 2, column 3: the header has only 2 columns
            time,value~A,1~B => line 3, column 2 (value): the row ends before
            time,value~A,1~B,"2"x => line 3: the row has a quote out of place
            time;value~A;1,234 => --decimal-mark
            time;value~A;1,5~B;2.5 => line 3, column 2 (value): '2.5' is not a number with a decimal comma
            time,value~01/02/2025,1 => line 2, column 1 (time): '01/02/2025' is ambiguous
            time,value~25/01/13,1 => two-digit year
            time,value~2025-02-30T00:00:00Z,1 => is not a valid time
            time,value~45670.79,1 => format the column as a date
            time,value~1.73679E+12,1 => format the column as a date
            time,value~A,1~A,2 => line 3: the timestamp 2025-01-13T19:00:00Z is also on line 2
            time,value~A,1~B,1~2125-01-13,1 => the limit is 2000000
            """)
    void whatCannotBeReadIsNamed(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n')))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("load.csv")
                .hasMessageContaining(message);
    }

    @Test
    void anEndlessRowIsRefused() {
        assertThatThrownBy(() -> read("time,value\nA,1\nB,\"" + "9".repeat(1 << 20)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("262144 characters");
        assertThatThrownBy(() -> read("x".repeat(1 << 20)))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("262144 characters");
    }
}
