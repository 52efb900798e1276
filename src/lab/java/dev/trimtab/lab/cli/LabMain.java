package dev.trimtab.lab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.cli.Cli;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/** The entry point of {@code trimtab demo} and {@code trimtab bench}, which are no part of the controller's program. */
public final class LabMain {
    private LabMain() {}

    public static void main(String[] args) {
        System.exit(
                cli(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), System.getenv())
                        .execute(args));
    }

    public static Cli cli(PrintWriter out, PrintWriter err, Map<String, String> environment) {
        return new Cli(List.of(DemoCommand.class, BenchCommand.class), out, err, environment);
    }
}
