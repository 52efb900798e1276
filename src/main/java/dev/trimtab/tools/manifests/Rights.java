package dev.trimtab.tools.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.serving.Endpoint;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Merges the roles of the chosen scalers into one. With a role for each, {@code kubectl apply} of a narrower
 * installation would leave the wider one's rights behind.
 *
 * @param observe whether the whole process only reads
 * @param observed the scalers that only read, while the others act
 */
public record Rights(Set<Scaler> scalers, boolean observe, Set<Scaler> observed) {
    private static final String LABEL = "trimtab.dev/scalers";
    private static final Set<String> READING = Set.of("get", "list", "watch");

    /** One rule, the scalers that need it, and whether they need it only in order to act. */
    public record Grant(Set<Scaler> neededBy, boolean toAct, JsonNode rule) {
        /** The process needs it for itself, whichever scalers act. */
        public boolean core() {
            return neededBy.size() == Scaler.values().length;
        }
    }

    /** The kind is {@code Role} or {@code ClusterRole}. */
    public static List<Grant> grants(List<JsonNode> generated, String kind) {
        return generated.stream()
                .filter(part -> isPart(part) && part.path("kind").asText().equals(kind))
                .sorted(Comparator.comparing(Fields::key))
                .flatMap(Rights::grantsOf)
                .toList();
    }

    static boolean isPart(JsonNode object) {
        return Fields.labels(object).containsKey(LABEL);
    }

    JsonNode merged(List<JsonNode> generated, String kind) {
        ObjectNode role =
                Json.object().put("apiVersion", "rbac.authorization.k8s.io/v1").put("kind", kind);
        role.putObject("metadata")
                .put("name", Endpoint.NAME)
                .putObject("labels")
                .put("app.kubernetes.io/name", Endpoint.NAME);
        role.putArray("rules")
                .addAll(grants(generated, kind).stream()
                        .filter(this::needs)
                        .map(Grant::rule)
                        .toList());
        return role;
    }

    private boolean needs(Grant grant) {
        Set<Scaler> users = Sets.intersection(scalers, grant.neededBy());
        return !users.isEmpty() && (!grant.toAct() || (!observe && (grant.core() || !observed.containsAll(users))));
    }

    private static Stream<Grant> grantsOf(JsonNode part) {
        String wantedBy = Fields.labels(part).getOrDefault(LABEL, "");
        Set<Scaler> neededBy = Stream.of(Scaler.values())
                .filter(scaler -> wantedBy.contains(scaler.label()))
                .collect(Collectors.toUnmodifiableSet());
        return Stream.of(false, true)
                .flatMap(toAct -> part.path("rules")
                        .valueStream()
                        .flatMap(rule -> verbsFor(toAct, rule).stream())
                        .map(rule -> new Grant(neededBy, toAct, rule)));
    }

    /** An observer reads no Secret. */
    private static Optional<JsonNode> verbsFor(boolean toAct, JsonNode rule) {
        boolean secret = Fields.texts(rule.path("resources")).contains("secrets");
        List<String> verbs = Fields.texts(rule.path("verbs")).stream()
                .filter(verb -> toAct == (secret || !READING.contains(verb)))
                .toList();
        return verbs.isEmpty()
                ? Optional.empty()
                : Optional.of(((ObjectNode) rule).deepCopy().set("verbs", Json.tree(verbs)));
    }
}
