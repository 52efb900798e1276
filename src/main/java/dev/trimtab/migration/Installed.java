package dev.trimtab.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Ref;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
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
        Program program, Ref.Id workload, String container, List<String> words, Map<String, String> variables) {
    /** Kubernetes' {@code $(NAME)}, and the shell's forms. */
    static final Pattern VARIABLE = Pattern.compile("\\$(?:\\(([^)]*+)\\)|\\{([^}]*+)}|([A-Za-z_]\\w*+))|`");

    private static final Set<String> SHELLS = Set.of("sh", "bash", "ash", "dash", "zsh");
    private static final Set<String> WRAPPERS =
            Set.of("exec", "env", "nice", "tini", "dumb-init", "go-runner", "then", "do", "else");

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
        String name = container.path("name").asText();
        String image = container.path("image").asText();
        Map<String, String> variables = variables(container, workload.key().namespace());
        BiFunction<Program, List<String>, Installed> installed = (program, words) -> new Installed(
                program,
                workload,
                name,
                words.stream().map(word -> expanded(word, variables)).toList(),
                variables);
        List<List<String>> commands = commands(Stream.of("command", "args")
                .flatMap(field -> Fields.texts(container.path(field)).stream())
                .toList());
        for (List<String> words : commands) {
            for (int i = 0; i < words.size() && (i == 0 || wraps(words.getFirst())); i++) {
                Optional<Program> program = words.get(i).contains("=")
                        ? Optional.empty()
                        : Program.ofExecutable(
                                words.get(i), image + " " + workload.key().name() + " " + name);
                if (program.isPresent()) {
                    return Optional.of(installed.apply(program.get(), words.subList(i + 1, words.size())));
                }
            }
        }
        // The executable is the image's own, or has a name that we do not know.
        List<String> last = commands.isEmpty() ? List.of() : commands.getLast();
        return Program.ofImage(image)
                .map(program -> installed.apply(
                        program,
                        last.stream().dropWhile(word -> !word.startsWith("-")).toList()));
    }

    private static boolean wraps(String word) {
        return WRAPPERS.contains(Program.baseName(word)) || word.matches("(?s)\\w+=.*");
    }

    /** The line itself, or the commands of its script. What follows a script is its {@code $0} and {@code $@}. */
    private static List<List<String>> commands(List<String> line) {
        boolean shell = false;
        for (int i = 0; i + 1 < line.size(); i++) {
            if (shell && line.get(i).matches("-[a-z]*c[a-z]*")) {
                List<String> passed = line.subList(Math.min(i + 3, line.size()), line.size());
                return Shell.commands(line.get(i + 1)).stream()
                        .map(words -> words.stream()
                                .flatMap(word -> word.matches("\\$\\{?[@*]}?") ? passed.stream() : Stream.of(word))
                                .toList())
                        .toList();
            }
            shell |= SHELLS.contains(Program.baseName(line.get(i)));
        }
        return List.of(line);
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
