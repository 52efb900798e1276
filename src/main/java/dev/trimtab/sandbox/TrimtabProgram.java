package dev.trimtab.sandbox;

import com.google.common.base.Strings;
import dev.trimtab.manifests.Shipped;
import dev.trimtab.model.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line that starts Trimtab as another process. */
public final class TrimtabProgram {

    private static final String JAR = "quarkus-run.jar";

    private TrimtabProgram() {}

    public static List<String> command(List<String> arguments) {
        return Stream.concat(preferred().stream(), arguments.stream()).toList();
    }

    public static List<String> preferred() {
        return executable().map(List::of).orElseGet(TrimtabProgram::onJvm);
    }

    /** The JVM and the native executable take the same option. */
    public static List<String> withHeap(int mebibytes) {
        List<String> command = new ArrayList<>(preferred());
        command.add(1, "-Xmx" + mebibytes + "m");
        return command;
    }

    /** {@code $TRIMTAB_COMMAND} if it is set, else the native executable that is running. */
    public static Optional<String> executable() {
        return Optional.ofNullable(Strings.emptyToNull(System.getenv("TRIMTAB_COMMAND")))
                .or(() -> Optional.ofNullable(System.getProperty("org.graalvm.nativeimage.imagecode"))
                        .flatMap(_ -> ProcessHandle.current().info().command()));
    }

    /** The jar that is running, else the one in {@code target}, with the options that the launcher and the image give it. */
    public static List<String> onJvm() {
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
