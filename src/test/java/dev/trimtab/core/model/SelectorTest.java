package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    private static final Map<String, String> LABELS = Map.of("app", "web", "tier", "front");

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "app=web;true",
                "app==web,tier!=back;true",
                "app in (db, web),tier;true",
                "app notin (web);false",
                "!app;false",
                "zone!=a;true",
                "zone=;false",
                "' ';true"
            })
    void matchesAsKubectlDoesAndSurvivesPrinting(String text, boolean matches) {
        Selector selector = Selector.parse(text);
        assertThat(selector.matches(LABELS)).isEqualTo(matches);
        assertThat(Selector.parse(selector.toString())).isEqualTo(selector);
    }

    @Test
    void aMalformedRequirementIsNamed() {
        assertThatThrownBy(() -> Selector.parse("app=web,a b")).hasMessageContaining("'a b'");
    }
}
