package dev.trimtab.tools.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageCsvTest {
    private static final UsageSample CLEAN =
            new UsageSample(Instant.ofEpochSecond(1_736_794_800), "", "web-0", "app", 300, 1 << 20);

    private final Path file;

    UsageCsvTest(@TempDir Path folder) {
        file = folder.resolve("usage.csv");
    }

    private List<UsageSample> read(String text) throws IOException {
        List<UsageSample> samples = new ArrayList<>();
        new UsageCsv(CsvFile.open(Files.writeString(file, text)), CsvOptions.DEFAULT, UsageUnits.UNSTATED)
                .forEach(samples::add);
        return samples;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.3,1048576",
                "300m,1Mi",
                "0.30000000000000004,1 MiB",
                "0.2991 cores,1.048576E+06",
                "\"0,3\",\"1,048,576\""
            })
    void amountsMayCarryUnitsAndAreRoundedUp(String amounts) throws IOException {
        assertThat(read(UsageCsv.HEADER + "\n1736794800,web-0,app," + amounts)).containsExactly(CLEAN);
    }

    @Test
    void columnsAreFoundByName() throws IOException {
        assertThat(
                        read(
                                "Memory (bytes);Node;CPU cores;Container;Pod;Time\n1.048.576;n1;0,3;app;web-0;13.01.2025 19:00"))
                .containsExactly(CLEAN);
        assertThatThrownBy(() -> read("timestamp,pod,container,cpu,memory_bytes\n1736794800,a,b,1,1"))
                .hasMessageContaining("line 1: no column 'cpu_cores'");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            web-0,app,-1,1 => column 4 (cpu_cores): '-1' is negative
            web-0,app,NaN,1 => column 4 (cpu_cores): 'NaN' is not a number
            web-0,app,30%,1 => column 4 (cpu_cores): '30%' is not a number in this column's unit
            web-0,app,1,1e30 => column 5 (memory_bytes): '1e30' is too large
            web-0,,1,1 => column 3 (container): '' is empty
            web-0,app,1 => column 5 (memory_bytes): the row ends before
            """)
    void aBadCellIsNamedByLineAndColumn(String cells, String message) {
        assertThatThrownBy(() -> read(UsageCsv.HEADER + "\n1736794800," + cells))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("usage.csv, line 2, " + message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"APP", "app.", "ａｐｐ"})
    void twoSpellingsOfAContainerDoNotSplitItsHistory(String spelling) {
        assertThatThrownBy(() -> read(UsageCsv.HEADER + "\n1736794800,a,app,1,1\n1736794800,b," + spelling + ",1,1"))
                .hasMessageContaining(
                        "line 3, column 3 (container): '" + spelling + "' looks like another spelling of 'app'");
    }

    @Test
    void sortingThroughFilesLosesNothing() {
        List<UsageSample> samples = IntStream.range(0, 25)
                .mapToObj(i -> new UsageSample(Instant.ofEpochSecond(i), "", "pod-" + i, "app", i, UsageSample.ABSENT))
                .toList();
        List<UsageSample> sorted = new ArrayList<>();
        try (SampleSorter sorter = new SampleSorter(7)) {
            samples.reversed().forEach(sorter::add);
            sorter.drain(sorted::add);
        }
        assertThat(sorted).isEqualTo(samples);
    }
}
