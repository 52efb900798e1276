package dev.trimtab.platform.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Unreadable;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Sizes;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The rows are those of the table in docs/reliability.md. */
@Tag("limits")
@ParameterizedClass
@CsvSource(textBlock = """
    HorizontalPodAutoscaler,            256,  0, 10000,  32
    HorizontalScaler,                   256,  0, 10000,  32
    VerticalPodAutoscaler,              256,  0, 10000,  32
    VerticalPodAutoscalerCheckpoint,    256,  0, 20000, 128
    ResizePolicy,                        64,  0,  1000,   8
    IntelligentHorizontalPodAutoscaler, 256,  0,   250,   8
    FittingJob,                         256,  0,   500,  16
    Estimator,                          256,  0,   500,  16
    Event,                               16,  0, 10000,  32
    Pod,                                512, 64,     0,  16
    Deployment,                         512, 64,     0,  16
    CronJob,                            512, 64,     0,  16
    PodDisruptionBudget,                512, 64,     0,  16
    PersistentVolumeClaim,              512, 64,     0,  16
    LimitRange,                         512, 64,     0,  16
    ResourceQuota,                      512, 64,     0,  16
    """)
record AllowancesTest(String name, int largestKib, int ordinaryKib, int count, int totalMib) {
    private static final int SMALL = 512;

    @Test
    void oneObjectHasALargestSize() {
        Allowances allowances = allowances();

        assertThat(admit(allowances, "shop", 0, largestKib << 10)).isEmpty();
        assertThatThrownBy(() -> admit(allowances, "shop", 1, (largestKib << 10) + 1))
                .hasMessageContaining("the limit for one object is " + largestKib + " KiB");
    }

    @Test
    void aNamespaceHasSoManyAndItsYoungestIsLeftOut() {
        Allowances allowances = allowances();
        int allowed = count == 0 ? 20_000 : count;
        assertThat(IntStream.rangeClosed(1, allowed)
                        .allMatch(age -> admit(allowances, "shop", age, SMALL).isEmpty()))
                .isTrue();

        assertThat(admit(allowances, "shop", 0, SMALL))
                .map(refusal -> refusal.object().key().name())
                .isEqualTo(count == 0 ? List.of() : List.of("o" + count));
        assertThat(admit(allowances, "other", allowed + 1, SMALL)).isEmpty();
    }

    @Test
    void aNamespaceHasSoMuchAndWhatWasLeftOutReturnsWhenThereIsRoom() {
        Allowances allowances = allowances();
        int size = (ordinaryKib << 10) + (largestKib << 9);
        int fitting = (totalMib << 20) / (largestKib << 9);
        assertThat(IntStream.range(0, fitting)
                        .allMatch(age -> admit(allowances, "shop", age, size).isEmpty()))
                .isTrue();

        assertThat(admit(allowances, "shop", fitting, (ordinaryKib << 10) + SMALL))
                .singleElement()
                .satisfies(refusal -> assertThat(refusal.problem()).contains("limit of " + totalMib + " MiB"));
        assertThat(admit(allowances, "other", fitting, size)).isEmpty();
        assertThat(allowances.worthAnotherLook()).isEmpty();

        allowances.release(new Key("shop", "o0"));
        assertThat(allowances.worthAnotherLook()).containsExactly(new Key("shop", "o" + fitting));
    }

    @Test
    void anObjectMayBeNested64LevelsDeep() throws IOException {
        assertThat(allowances().admit(new Key("shop", "a"), nested(64))).isEmpty();
        assertThatThrownBy(() -> allowances().admit(new Key("shop", "a"), nested(65)))
                .hasMessageContaining("more than 64 levels");
    }

    private Allowances allowances() {
        Kind kind = new Kind("example.com/v1", name, "things");
        return new Allowances(kind, Limits.of(kind).orElseThrow());
    }

    private static JsonNode nested(int depth) throws IOException {
        return SlimTree.parse(("{\"a\":".repeat(depth) + "1" + "}".repeat(depth)).getBytes(UTF_8), Set.of());
    }

    /** A higher number is a younger object. */
    private static List<Unreadable> admit(Allowances allowances, String namespace, int number, int size) {
        ObjectNode object = Json.object().put("spec", "");
        object.putObject("metadata")
                .put("creationTimestamp", Instant.ofEpochSecond(number).toString());
        object.put("spec", "x".repeat(size - (int) Sizes.ofObject(object, Set.of())));
        return allowances.admit(new Key(namespace, "o" + number), object);
    }
}
