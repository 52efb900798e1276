package dev.trimtab.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/** Compares docs/metrics.md with a page of {@code /metrics}, and with the sources for what that page lacks. */
final class MetricsReference {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(\\w+)` \\|");
    private static final Pattern OURS = Pattern.compile(
            "(?m)^# TYPE ((?:trimtab|cluster_autoscaler|vpa|horizontal_pod_autoscaler|addon_resizer)_\\w+) ");
    private static final Pattern LITERAL = Pattern.compile("\"([\\w.]+)\"");

    private MetricsReference() {}

    static void verify(SoftAssertions softly, String page) {
        Set<String> documented = found(ROW, text(Path.of("docs/metrics.md")));
        Set<String> exported = found(OURS, page).stream()
                .map(name -> name.replaceFirst("_seconds_max$", "_seconds"))
                .collect(Collectors.toSet());
        List<Set<String>> literals = literals();
        softly.assertThat(exported)
                .as("our metrics on /metrics, against docs/metrics.md")
                .isNotEmpty()
                .isSubsetOf(documented);
        softly.assertThat(documented.stream()
                        .filter(name ->
                                !exported.contains(name) && literals.stream().noneMatch(file -> spells(file, name))))
                .as("metrics of docs/metrics.md that are not in the code")
                .isEmpty();
    }

    static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A name is one literal or a prefix and the rest, and Micrometer adds a counter's or timer's suffix. */
    private static boolean spells(Set<String> literals, String name) {
        return Stream.of(name, name.replaceFirst("_(total|seconds)$", ""))
                .anyMatch(stem -> literals.contains(stem)
                        || literals.stream()
                                .anyMatch(prefix ->
                                        stem.startsWith(prefix) && literals.contains(stem.substring(prefix.length()))));
    }

    /** Of each source file that registers meters. */
    private static List<Set<String>> literals() {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            return files.filter(Files::isRegularFile)
                    .map(MetricsReference::text)
                    .filter(source -> source.contains("MeterRegistry"))
                    .map(source -> found(LITERAL, source.replace('.', '_')))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Set<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).collect(Collectors.toSet());
    }
}
