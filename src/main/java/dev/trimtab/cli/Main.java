package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.PrintWriter;
import java.util.List;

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
}
