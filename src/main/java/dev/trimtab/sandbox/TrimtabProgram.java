package dev.trimtab.sandbox;

import dev.trimtab.manifests.Shipped;
import dev.trimtab.model.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line that starts Trimtab as another process. */
public final class TrimtabProgram {

    private static final String JAR = "quarkus-run.jar";

    private TrimtabProgram() {}

    /** {@code $TRIMTAB_COMMAND} if it is set, else the executable or jar that is running, else the jar in {@code target}. */
    public static List<String> command(List<String> arguments) {
        return Stream.concat(program().stream(), arguments.stream()).toList();
    }

    private static List<String> program() {
        String given = Objects.requireNonNullElse(System.getenv("TRIMTAB_COMMAND"), "");
        if (!given.isEmpty()) {
            return List.of(given);
        }
        if (System.getProperty("org.graalvm.nativeimage.imagecode") != null) {
            return List.of(ProcessHandle.current().info().command().orElseThrow());
        }
        String classPath = System.getProperty("java.class.path", "");
        Path jar = classPath.endsWith(JAR) ? Path.of(classPath) : Path.of("target", "quarkus-app", JAR);
        if (!Files.isRegularFile(jar)) {
            throw new Failure(jar + " is missing: run `./trimtab build`, or set TRIMTAB_COMMAND to the program");
        }
        List<String> command = Shipped.file("image/jvm.options")
                .lines()
                .filter(line -> line.startsWith("-"))
                .collect(Collectors.toCollection(ArrayList::new));
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-jar",
                jar.toAbsolutePath().toString()));
        return command;
    }
}
