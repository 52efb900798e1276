package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.trimtab.core.model.UpstreamProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lets the program stand in for those whose manifests run {@code /pod_nanny} or {@code ./cluster-autoscaler}. */
final class InvokedName {
    private static final Map<String, List<String>> MEANINGS =
            Map.of("pod_nanny", List.of("nanny"), "cluster-autoscaler", List.of("run", "--scalers=nodes"));

    private InvokedName() {}

    /** Linux keeps the words that a process was started with, the first also where that is a link. Elsewhere there are none. */
    static List<String> commandLine() {
        try {
            String words = new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), UTF_8);
            return Splitter.on('\0').splitToList(words.substring(0, Math.max(0, words.length() - 1)));
        } catch (IOException _) {
            return List.of();
        }
    }

    static String[] arguments(String invokedAs, String... given) {
        // In the image each is a script of one line, such as `#!/trimtab nanny`, whose own path the kernel passes on.
        boolean script = given.length > 1 && meaning(given[1]).indexOf(given[0]) == 0;
        return Stream.concat(
                        meaning(script ? given[1] : invokedAs).stream(),
                        Arrays.stream(given).skip(script ? 2 : 0))
                .toArray(String[]::new);
    }

    private static List<String> meaning(String path) {
        return path.startsWith("-") ? List.of() : MEANINGS.getOrDefault(UpstreamProgram.baseName(path), List.of());
    }
}
