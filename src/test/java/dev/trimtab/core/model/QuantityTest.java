package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.RoundingMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
    @Property(seed = "1", tries = 2_000)
    void longsAndDecimalsGiveOneResultOnEitherSideOfTheirBoundary(
            @ForAll long one, @ForAll long other, @ForAll Quantity.Notation notation) {
        Quantity inMilli = Quantity.ofMilli(one, notation);
        Quantity inUnits = Quantity.of(other, notation);
        BigDecimal first = BigDecimal.valueOf(one, 3);
        BigDecimal second = BigDecimal.valueOf(other);

        assertThat(inMilli.plus(inUnits).value()).isEqualByComparingTo(first.add(second));
        assertThat(inMilli.minus(inUnits).value()).isEqualByComparingTo(first.subtract(second));
        assertThat(inMilli.plus(inMilli).value()).isEqualByComparingTo(first.add(first));
        assertThat(Integer.signum(inMilli.compareTo(inUnits))).isEqualTo(first.compareTo(second));
        assertThat(inMilli.units()).isEqualTo(first.setScale(0, RoundingMode.UP).longValueExact());
        assertThat(inUnits.units()).isEqualTo(other);
        assertThat(Quantity.parse(inMilli.toString())).isEqualTo(inMilli).hasSameHashCodeAs(inMilli);
        assertThat(Quantity.parse(inUnits.toString())).isEqualTo(inUnits).hasSameHashCodeAs(inUnits);
    }

    @ParameterizedTest
    @CsvSource({
        "129e6,129000000",
        "100m,0.1",
        "10Gi,10737418240",
        "1Ei,1152921504606846976",
        "1.5Gi,1610612736",
        ".5,0.5",
        "+2k,2000",
        "1E,1000000000000000000",
        "1E3,1000",
        "500u,0.0005"
    })
    void everySpellingGivesItsExactValue(String text, BigDecimal value) {
        assertThat(Quantity.parse(text).value()).isEqualByComparingTo(value);
    }

    @ParameterizedTest
    @CsvSource({
        "1000m,1",
        "0.5,500m",
        "262144000,262144k",
        "1024Mi,1Gi",
        "1.5Gi,1536Mi",
        "0.5Ki,512",
        "81.5m,81500u",
        "0Mi,0",
        "1290e5,129e6",
        "1.0001Ki,1024102400u",
        "-1500m,-1500m"
    })
    void printsAsTheApiServerDoes(String text, String canonical) {
        assertThat(Quantity.parse(text)).hasToString(canonical);
    }

    @Test
    void equalValuesAreEqualWhateverTheirSpelling() {
        assertThat(Quantity.parse("1024Mi"))
                .isEqualTo(Quantity.parse("1073741824"))
                .hasSameHashCodeAs(Quantity.parse("1Gi"));
        assertThat(Quantity.parse("100m")).isEqualTo(Quantity.parse("0.1")).isNotEqualTo(Quantity.parse("200m"));
    }

    @Test
    void roundsUpAndSaturates() {
        assertThat(Quantity.parse("81500u").milli()).isEqualTo(82);
        assertThat(Quantity.parse("1m").units()).isEqualTo(1);
        assertThat(Quantity.parse("1e99").milli()).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "m", "1e99999999", "1 Gi", "1GB", "1K", "NaN", "0x10"})
    void refusesWhatIsNoQuantity(String text) {
        assertThatThrownBy(() -> Quantity.parse(text)).hasMessageContaining("is not a quantity");
    }

    @Property(seed = "1")
    void printingAndParsingKeepsTheValue(@ForAll long milli, @ForAll Quantity.Notation notation) {
        Quantity quantity = Quantity.ofMilli(milli, notation);
        assertThat(Quantity.parse(quantity.toString())).isEqualTo(quantity);
    }

    @ParameterizedTest
    @CsvSource({"24652874360, 23511Mi", "262144k, 250Mi", "500M, 500M", "123456, 123456"})
    void bytesAreReadableInMessages(String amount, String readable) {
        assertThat(Quantity.parse(amount).readableBytes()).isEqualTo(readable);
    }
}
