package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.trimtab.core.model.UpstreamContainer;
import dev.trimtab.core.model.UpstreamProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises another autoscaler by a container's image or command, also behind a wrapper or inside {@code sh -c}. */
public record UpstreamCommand(UpstreamProgram program, List<String> arguments) {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "ash", "dash", "zsh");
    private static final Set<String> WRAPPERS =
            Set.of("exec", "env", "nice", "tini", "dumb-init", "go-runner", "then", "do", "else");
    private static final int LONGEST_NAME = 253;
    private static final Pattern FLAG = Pattern.compile("--?([\\w-]+)(?:=(.*))?");

    /** The owner's name is that of the pod or workload. */
    public static Optional<UpstreamCommand> of(JsonNode container, String ownerName) {
        String image = container.path("image").asText();
        if (!UpstreamProgram.mentionedIn(image)
                && !mentioned(container.path("command"))
                && !mentioned(container.path("args"))) {
            return Optional.empty();
        }
        List<List<String>> commands = commands(Stream.of("command", "args")
                .flatMap(field -> container.path(field).valueStream().map(JsonNode::asText))
                .toList());
        String names = image + " " + ownerName + " " + container.path("name").asText();
        List<String> last = commands.isEmpty() ? List.of() : commands.getLast();
        List<String> flags =
                last.stream().dropWhile(word -> !word.startsWith("-")).toList();
        // Trimtab's own commands tell what runs, under whatever name its image has been pushed.
        List<String> leading = last.subList(0, last.size() - flags.size());
        String ownCommand = leading.size() == 1
                        || (leading.size() == 2 && leading.getFirst().endsWith("trimtab"))
                ? leading.getLast()
                : "";
        if (ownCommand.equals("run") || ownCommand.equals("nanny")) {
            return Optional.of(new UpstreamCommand(UpstreamProgram.NANNY, flags))
                    .filter(nanny ->
                            ownCommand.equals("nanny") && nanny.keptFlags().containsKey("deployment"));
        }
        boolean ownImage = UpstreamProgram.baseName(image).contains("trimtab");
        return commands.stream()
                .flatMap(words -> executable(words, names).stream())
                .findFirst()
                .or(() -> UpstreamProgram.ofImage(image).map(program -> new UpstreamCommand(program, flags)))
                .filter(found -> !ownImage || found.program() != UpstreamProgram.CLUSTER_AUTOSCALER);
    }

    Map<String, String> keptFlags() {
        Map<String, String> flags = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            Matcher flag = FLAG.matcher(arguments.get(i));
            if (flag.matches() && UpstreamContainer.KEPT_FLAGS.contains(flag.group(1))) {
                flags.put(
                        flag.group(1),
                        Ascii.truncate(
                                Objects.requireNonNullElse(
                                        flag.group(2), i + 1 < arguments.size() ? arguments.get(i + 1) : ""),
                                LONGEST_NAME,
                                ""));
            }
        }
        return Map.copyOf(flags);
    }

    private static boolean mentioned(JsonNode words) {
        for (JsonNode word : words) {
            if (UpstreamProgram.mentionedIn(word.asText())) {
                return true;
            }
        }
        return false;
    }

    private static Optional<UpstreamCommand> executable(List<String> words, String names) {
        return IntStream.range(0, words.isEmpty() || wraps(words.getFirst()) ? words.size() : 1)
                .filter(i -> !words.get(i).contains("="))
                .boxed()
                .flatMap(i -> UpstreamProgram.ofExecutable(words.get(i), names)
                        .map(program -> new UpstreamCommand(program, words.subList(i + 1, words.size())))
                        .stream())
                .findFirst();
    }

    private static boolean wraps(String word) {
        return WRAPPERS.contains(UpstreamProgram.baseName(word)) || word.matches("(?s)\\w+=.*");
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
            shell |= SHELLS.contains(UpstreamProgram.baseName(line.get(i)));
        }
        return List.of(line);
    }
}
