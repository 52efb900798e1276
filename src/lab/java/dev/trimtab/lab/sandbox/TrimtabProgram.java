package dev.trimtab.lab.sandbox;

import com.google.common.base.Strings;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.crds.Shipped;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line that starts Trimtab as another process. */
public final class TrimtabProgram {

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

    /** The launcher sets {@code $TRIMTAB_COMMAND} where there is a native executable. */
    public static Optional<String> executable() {
        return Optional.ofNullable(Strings.emptyToNull(System.getenv("TRIMTAB_COMMAND")));
    }

    /** The jar that the launcher names, else the one in {@code target}, with the options that the launcher and the image give it. */
    public static List<String> onJvm() {
        Path jar = Path.of(System.getProperty("trimtab.jar", "target/quarkus-app/quarkus-run.jar"));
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
