package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Lets the program stand in for addon-resizer's, whose manifests run {@code /pod_nanny}. */
final class InvokedName {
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
        // In the image it is a script of one line, `#!/trimtab nanny`, whose own path the kernel passes on.
        boolean script = given.length > 1 && given[0].equals("nanny") && isNanny(given[1]);
        return script || isNanny(invokedAs)
                ? Stream.concat(Stream.of("nanny"), Arrays.stream(given).skip(script ? 2 : 0))
                        .toArray(String[]::new)
                : given;
    }

    private static boolean isNanny(String path) {
        return !path.startsWith("-") && ("/" + path).endsWith("/pod_nanny");
    }
}
