package dev.trimtab.core.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Node;
import dev.trimtab.testing.Builders;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PriceListTest {
    private static final Node NODE = Builders.newNode("n", Builders.labels(PriceList.INSTANCE_TYPE + ": Standard_D4"));
    private static final PriceList FILE = new PriceList(Map.of("standard_d4", 0.2));
    private static final GroupPrices PROVIDER = new GroupPrices(null, Map.of("Standard_D4", 0.3), "");

    @Test
    void theGroupComesFirstThenTheFileThenTheProviderThenTheEstimate() {
        assertThat(FILE.of(NODE, PROVIDER.stating("0.1"))).isEqualTo(new Price(0.1, Price.Source.GROUP));
        assertThat(FILE.of(NODE, PROVIDER)).isEqualTo(new Price(0.2, Price.Source.FILE));
        assertThat(PriceList.EMPTY.of(NODE, PROVIDER)).isEqualTo(new Price(0.3, Price.Source.PROVIDER));
        assertThat(PriceList.EMPTY.of(NODE, GroupPrices.NONE).describe())
                .isEqualTo("0.204 an hour, by an estimate from its size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "NaN", "Infinity", "free", "0,1", ""})
    void aStatedPriceThatIsNoneIsNamedAndPassedOver(String text) {
        GroupPrices prices = PROVIDER.stating(text);

        assertThat(prices.problem()).contains(Price.ANNOTATION);
        assertThat(PriceList.EMPTY.of(NODE, prices).perHour()).isEqualTo(0.3);
    }
}
