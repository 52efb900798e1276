package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.ImageMode;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.graalvm.nativeimage.ProcessProperties;

/** The entry point. It parses first, so that bad usage and offline commands never wait for Quarkus. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // Otherwise the JDK keeps a proxy's password out of a request for a tunnel. It reads this only once.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
        List<String> commandLine = InvokedName.commandLine();
        String[] arguments = InvokedName.arguments(commandLine.isEmpty() ? "" : commandLine.getFirst(), args);
        if (arguments.length > 0 && arguments[0].equals("nanny")) {
            NativeHeap.restartSmall(commandLine);
        }
        Cli cli = new Cli(
                new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), System.getenv());
        System.exit(cli.execute(arguments));
    }

    /** The native executable's young generation is sized for the controller, and can be changed only as a process starts. */
    static final class NativeHeap {
        private static final String SMALL = "trimtab.small-heap";

        private NativeHeap() {}

        /** Replaces this process with itself, with the heap of a sidecar. Returns if it has that already, or is a JVM. */
        static void restartSmall(List<String> commandLine) {
            if (ImageMode.current() == ImageMode.NATIVE_RUN && !Boolean.getBoolean(SMALL) && !commandLine.isEmpty()) {
                List<String> words = new ArrayList<>(commandLine);
                words.addAll(1, List.of("-Xmn1m", "-XX:PercentTimeInIncrementalCollection=40", "-D" + SMALL + "=true"));
                ProcessProperties.exec(Path.of("/proc/self/exe"), words.toArray(String[]::new));
            }
        }
    }
}
