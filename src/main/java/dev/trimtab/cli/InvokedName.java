package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** Lets the program stand in for addon-resizer's, whose manifests run {@code /pod_nanny}. */
final class InvokedName {
    private InvokedName() {}

    /** Linux keeps the name that a process was started under, also where that is a link. Elsewhere it is empty. */
    static String ofThisProcess() {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), UTF_8).split("\0", 2)[0];
        } catch (IOException _) {
            return "";
        }
    }

    static String[] arguments(String invokedAs, String... given) {
        return ("/" + invokedAs).endsWith("/pod_nanny")
                ? Stream.concat(Stream.of("nanny"), Arrays.stream(given)).toArray(String[]::new)
                : given;
    }
}
