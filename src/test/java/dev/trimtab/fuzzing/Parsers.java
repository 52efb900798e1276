package dev.trimtab.fuzzing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.QosClass;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.SlimTree;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Sizes;
import dev.trimtab.platform.cluster.decode.Views;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What must hold of the parsers for any bytes. Each method is a target for {@code .ci/fuzz}. */
final class Parsers {
    private Parsers() {}

    static void quantity(byte[] input) {
        read(input, Quantity::parse).ifPresent(quantity -> {
            assertThat(Quantity.parse(quantity.toString())).isEqualTo(quantity);
            assertThat(Long.signum(quantity.milli())).isEqualTo(quantity.signum());
            assertThat(Long.signum(quantity.units())).isEqualTo(quantity.signum());
            assertThat(Quantity.parse(quantity.readableBytes())).isGreaterThanOrEqualTo(quantity);
        });
    }

    static void duration(byte[] input) {
        read(input, Durations::parse).ifPresent(duration -> {
            assertThat(duration.isNegative()).isFalse();
            assertThat(duration.minus(Durations.parse(Durations.format(duration))))
                    .isBetween(Duration.ZERO, Duration.ofSeconds(1));
        });
    }

    static void selector(byte[] input) {
        read(input, Selector::parse).ifPresent(selector -> {
            assertThat(Selector.parse(selector.toString())).isEqualTo(selector);
            assertThat(selector.matches(Map.of()))
                    .isEqualTo(selector.requirements().stream()
                            .map(Selector.Requirement::operator)
                            .allMatch(Set.of(Selector.Operator.NOT_IN, Selector.Operator.DOES_NOT_EXIST)::contains));
        });
    }

    static void pod(byte[] input) {
        decoded(Kind.POD, input, Pods::read).ifPresent(pod -> {
            assertThat(pod.withStatus(PodStatus.NEW).requests())
                    .isEqualTo(pod.spec().requests());
            assertThat(pod.toString() + pod.requests() + QosClass.of(pod.spec()))
                    .contains(pod.key().name());
        });
    }

    static void node(byte[] input) {
        decoded(Kind.NODE, input, Nodes::read)
                .ifPresent(node -> assertThat(node.toString()).contains(node.name()));
    }

    private static <T> Optional<T> read(byte[] input, Function<String, T> parser) {
        String text = new String(input, UTF_8);
        try {
            return Optional.of(parser.apply(text));
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).isNotInstanceOf(NumberFormatException.class).hasMessageStartingWith("'");
            return Optional.empty();
        }
    }

    /** An object is refused with a message for its author, or reads the same each time. */
    private static <T> Optional<T> decoded(Kind kind, byte[] input, Function<JsonNode, T> decoder) {
        try {
            JsonNode object = SlimTree.parse(kind, new ByteArrayInputStream(input), Views.UNREAD);
            assertThat(Sizes.ofObject(object, Sizes.NOT_KEPT_OF_PODS)).isPositive();
            T record = decoder.apply(object);
            assertThat(decoder.apply(object)).isEqualTo(record);
            return Optional.of(record);
        } catch (IOException | IllegalArgumentException | DateTimeParseException refusal) {
            assertThat(refusal.getMessage()).isNotBlank();
            return Optional.empty();
        }
    }
}
