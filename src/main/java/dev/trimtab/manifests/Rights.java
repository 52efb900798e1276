package dev.trimtab.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.decision.Scaler;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Merges the roles of the chosen scalers into one. With a role for each, {@code kubectl apply} of a narrower
 * installation would leave the wider one's rights behind.
 */
record Rights(List<JsonNode> generated, Set<Scaler> scalers, boolean observe) {
    private static final String LABEL = "trimtab.dev/scalers";
    private static final Set<String> READING = Set.of("get", "list", "watch");

    static boolean isPart(JsonNode object) {
        return Fields.labels(object).containsKey(LABEL);
    }

    /** The kind is {@code Role} or {@code ClusterRole}. */
    JsonNode merged(String kind) {
        ObjectNode role =
                Json.object().put("apiVersion", "rbac.authorization.k8s.io/v1").put("kind", kind);
        role.putObject("metadata").put("name", "trimtab").putObject("labels").put("app.kubernetes.io/name", "trimtab");
        role.putArray("rules")
                .addAll(generated.stream()
                        .filter(part -> part.path("kind").asText().equals(kind) && chosen(part))
                        .flatMap(part -> part.path("rules").valueStream())
                        .flatMap(rule -> observe ? readOnly(rule).stream() : Stream.of(rule))
                        .distinct()
                        .toList());
        return role;
    }

    private boolean chosen(JsonNode part) {
        String wantedBy = Fields.labels(part).getOrDefault(LABEL, "");
        return scalers.stream().map(Scaler::label).anyMatch(wantedBy::contains);
    }

    private static Optional<JsonNode> readOnly(JsonNode rule) {
        List<String> verbs = Fields.texts(rule.path("verbs")).stream()
                .filter(READING::contains)
                .toList();
        if (verbs.isEmpty() || Fields.texts(rule.path("resources")).contains("secrets")) {
            return Optional.empty();
        }
        return Optional.of(((ObjectNode) rule).deepCopy().set("verbs", Json.tree(verbs)));
    }
}
