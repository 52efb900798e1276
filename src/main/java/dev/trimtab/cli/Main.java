package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.PrintWriter;

/** The entry point. It parses first, so that bad usage and offline commands never wait for Quarkus. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Cli cli = new Cli(
                new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), System.getenv());
        System.exit(cli.execute(InvokedName.arguments(InvokedName.ofThisProcess(), args)));
    }
}
