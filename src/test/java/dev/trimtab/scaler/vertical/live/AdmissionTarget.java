package dev.trimtab.scaler.vertical.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.SlimTree;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.vertical.Rehearsal;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;

/** A target for {@code .ci/fuzz}: no review fails, no pod is refused, and a VPA is refused only with a reason. */
public final class AdmissionTarget {
    private static final VerticalScaler SCALER = Rehearsal.sizingWithEveryRule();
    private static final Instant NOW = Instant.parse("2025-01-06T07:13:00Z");

    private AdmissionTarget() {}

    public static void admission(byte[] input) {
        JsonNode request;
        try {
            request = SlimTree.parse(input, Views.UNREAD).path("request");
        } catch (IOException _) {
            return;
        }
        JsonNode response = new Reviews(SCALER, FeatureGates.ALL, () -> true, () -> NOW, AdmissionTarget::failed)
                .answer(request, _ -> {});
        assertThat(response.path("uid").asText()).isEqualTo(request.path("uid").asText());
        if (!response.path("allowed").asBoolean()) {
            assertThat(request.at("/kind/kind").asText()).isEqualTo(Kind.VPA.kind());
            assertThat(response.at("/status/message").asText()).isNotBlank();
        }
        if (response.has("patch")) {
            assertThat(Json.parse(new String(
                            Base64.getDecoder().decode(response.path("patch").asText()), UTF_8)))
                    .allSatisfy(operation ->
                            assertThat(operation.path("path").asText()).matches("(?s)/(spec|metadata)(/.*)?"));
        }
    }

    /** A quantity or a time that the API server would not have let through may fail a review. */
    private static void failed(String kind, RuntimeException failure) {
        if (!(failure instanceof IllegalArgumentException || failure instanceof DateTimeParseException)) {
            throw failure;
        }
    }
}
