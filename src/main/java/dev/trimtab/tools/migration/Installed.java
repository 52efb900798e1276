package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.UpstreamCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A container that runs one of the programs.
 *
 * @param words its arguments, with those variables filled in whose values the manifest holds
 * @param variables those of its environment that are known and no secret
 */
record Installed(
        UpstreamProgram program, Ref.Id workload, String container, List<String> words, Map<String, String> variables) {
    /** Kubernetes' {@code $(NAME)}, and the shell's forms. */
    static final Pattern VARIABLE = Pattern.compile("\\$(?:\\(([^)]*+)\\)|\\{([^}]*+)}|([A-Za-z_]\\w*+))|`");

    static Stream<Installed> in(JsonNode object) {
        Ref.Id workload = new Ref.Id(object.path("kind").asText(), Fields.key(object));
        JsonNode pod = object.at(workload.kind().equals(Kind.POD.kind()) ? "/spec" : "/spec/template/spec");
        return Stream.concat(
                        pod.path("containers").valueStream(),
                        pod.path("initContainers").valueStream())
                .flatMap(container -> read(workload, container).stream());
    }

    @Override
    public String toString() {
        return program.title() + " (" + workload + ")";
    }

    private static Optional<Installed> read(Ref.Id workload, JsonNode container) {
        return UpstreamCommand.of(container, workload.key().name())
                .filter(command -> command.program() != UpstreamProgram.KARPENTER)
                .map(command -> {
                    Map<String, String> variables =
                            variables(container, workload.key().namespace());
                    return new Installed(
                            command.program(),
                            workload,
                            container.path("name").asText(),
                            command.arguments().stream()
                                    .map(word -> expanded(word, variables))
                                    .toList(),
                            variables);
                });
    }

    private static Map<String, String> variables(JsonNode container, String namespace) {
        Map<String, String> known = new HashMap<>();
        for (JsonNode variable : container.path("env")) {
            String name = variable.path("name").asText();
            if (variable.at("/valueFrom/fieldRef/fieldPath").asText().equals("metadata.namespace")) {
                known.put(name, namespace);
            } else if (!variable.has("valueFrom") && !Secrets.named(name)) {
                known.put(name, Fields.text(variable.path("value")));
            }
        }
        return known;
    }

    private static String expanded(String word, Map<String, String> variables) {
        return VARIABLE.matcher(word)
                .replaceAll(use -> Matcher.quoteReplacement(
                        variables.getOrDefault(use.group().replaceAll("[$(){}]", ""), use.group())));
    }
}
