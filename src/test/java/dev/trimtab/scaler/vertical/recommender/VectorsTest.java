package dev.trimtab.scaler.vertical.recommender;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "diurnal",
                "hamster",
                "huge",
                "long-history",
                "multi-container",
                "near-zero",
                "short-history",
                "single-sample",
                "spiky",
                "step-up"
            })
    void aHistoryGivesUpstreamsRecommendation(String name) throws IOException {
        assertThat(Vectors.recommend(Vectors.history(name))).isEqualTo(Vectors.expected(name));
    }
}
