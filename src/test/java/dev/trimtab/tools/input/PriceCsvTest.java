package dev.trimtab.tools.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PriceCsvTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "type,usd_per_hour\nm6i.large,0.096\np5.48xlarge,55.04",
                "\uFEFFType , USD_per_hour\r\nM6I.large , $0.096\r\n\r\n,\r\np5.48xlarge,55.04\r\n",
                "Prices, us-east-1\n\nvcpu;usd_per_hour;type\n2;0,096;m6i.large\n192;55,04;p5.48xlarge",
                "type\tusd_per_hour\nm6i.large\t0.096\nm6i.large\t0.096\nunknown.large\t\np5.48xlarge\t55.04"
            })
    void aFileAsPeopleSaveItReadsLikeOneThatIsClean(String text) throws IOException {
        assertThat(read(text).byType()).containsOnly(entry("m6i.large", 0.096), entry("p5.48xlarge", 55.04));
    }

    @ParameterizedTest
    @ValueSource(strings = {"b,0", "b,-0.1", "b,cheap", "a,0.2", ",0.1"})
    void aBadRowIsNamedByItsLine(String row) {
        assertThatThrownBy(() -> read("type,usd_per_hour\na,0.1\n" + row))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll("prices.csv", "line 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "type,usd_per_hour\n", "type,price\na,0.1", "name,usd_per_hour\na,0.1"})
    void aFileWithoutPricesIsRefused(String text) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(BadInput.class).hasMessageContaining("prices.csv");
    }

    private PriceList read(String text) throws IOException {
        return PriceCsv.read(Files.writeString(folder.resolve("prices.csv"), text));
    }
}
