package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Crd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes docs/crds.md from the schemas in deploy/crds. */
final class CrdReference {
    static final String SCHEMA = "/spec/versions/0/schema/openAPIV3Schema";

    private static final List<Map.Entry<String, String>> LIMITS = List.of(
            Map.entry("minimum", "at least %d"),
            Map.entry("maximum", "at most %d"),
            Map.entry("minLength", "length at least %d"),
            Map.entry("maxLength", "length at most %d"),
            Map.entry("minItems", "length at least %d"),
            Map.entry("maxItems", "length at most %d"),
            Map.entry("minProperties", "size at least %d"),
            Map.entry("maxProperties", "size at most %d"));

    private CrdReference() {}

    static String render() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Custom resources

                `./trimtab generate` writes this page from the CRDs, and a test fails if it is stale. On Trimtab's own CRDs,
                `kubectl explain` gives the same text, as in `kubectl explain horizontalscaler.spec.behavior`.

                `[]` in a path stands for each item of a list. A required field is required only where its parent is present. The
                limits are those that the API server checks, and a description gives any further ones. The fields inside Kubernetes'
                own types are not listed. A name such as `--min-replicas` is a [flag](flags.md) of `trimtab run`.
                """);
        for (JsonNode crd : definitions()) {
            page.append("\n## %s\n\n`apiVersion: %s/%s`\n\n%s\n"
                    .formatted(
                            kindOf(crd),
                            crd.at("/spec/group").asText(),
                            crd.at("/spec/versions/0/name").asText(),
                            crd.at(SCHEMA).path("description").asText()));
            page.append("\n| Field | Type | Required | Description |\n|---|---|---|---|\n");
            describe("", crd.at(SCHEMA), page);
        }
        return page.toString();
    }

    /** From the files, because the class path may hold older ones. */
    static List<JsonNode> definitions() throws IOException {
        List<JsonNode> definitions = new ArrayList<>();
        for (Crd crd : Crd.ALL) {
            definitions.addAll(Json.documents(Files.readString(Path.of("deploy/crds", crd.name() + "-v1.yml"))));
        }
        return definitions;
    }

    static String kindOf(JsonNode crd) {
        return crd.at("/spec/names/kind").asText();
    }

    /** Only the fields of third-party types have no description, and they are left out. */
    private static void describe(String prefix, JsonNode object, StringBuilder page) {
        Map<String, JsonNode> fields = new TreeMap<>();
        object.path("properties").forEachEntry(fields::put);
        fields.values().removeIf(field -> !field.has("description"));
        fields.forEach((name, field) -> {
            boolean required = object.path("required")
                    .valueStream()
                    .anyMatch(entry -> entry.asText().equals(name));
            page.append("| `%s` | %s | %s | %s |\n"
                    .formatted(
                            prefix + name,
                            cell(typeWithLimits(field)),
                            required ? "yes" : "no",
                            cell(field.path("description").asText())));
            if (field.has("items")) {
                describe(prefix + name + "[].", field.path("items"), page);
            } else {
                describe(prefix + name + ".", field, page);
            }
        });
    }

    private static String typeWithLimits(JsonNode field) {
        List<String> parts = new ArrayList<>(List.of(type(field)));
        LIMITS.stream()
                .filter(limit -> field.has(limit.getKey()))
                .map(limit ->
                        limit.getValue().formatted(field.path(limit.getKey()).asLong()))
                .forEach(parts::add);
        if (field.has("pattern")) {
            parts.add("matching `" + field.path("pattern").asText() + "`");
        }
        return String.join(", ", parts);
    }

    private static String type(JsonNode field) {
        if (field.has("enum")) {
            return field.path("enum")
                    .valueStream()
                    .map(value -> "`" + value.asText() + "`")
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (field.has("items")) {
            return "list of " + type(field.path("items"));
        }
        if (field.has("additionalProperties")) {
            return "map of " + type(field.path("additionalProperties"));
        }
        return field.has("x-kubernetes-int-or-string")
                ? "integer or string"
                : field.path("type").asText("any");
    }

    private static String cell(String text) {
        return text.replace("|", "\\|");
    }
}
