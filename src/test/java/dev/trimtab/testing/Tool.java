package dev.trimtab.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.TrimtabProgram;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs helm, kustomize or kubectl to its end. */
public record Tool(List<String> command) {
    public record Result(int status, String out, String err) {
        /** Standard output. Fails the test unless the tool succeeded. */
        public String success() {
            assertThat(status).as(err + out).isZero();
            return out;
        }
    }

    public static Tool helm() {
        return of(Bundle.of("kubernetes-helm", "helm"), "helm");
    }

    public static Tool kustomize() {
        return of(Bundle.of("kustomize", "kustomize"), "kustomize");
    }

    public static Tool kubectl() {
        return of(Bundle.CONTROL_PLANE, "kubectl");
    }

    public static Tool trimtab() {
        return new Tool(TrimtabProgram.preferred());
    }

    public Tool with(String... arguments) {
        return new Tool(Stream.concat(command.stream(), Stream.of(arguments)).toList());
    }

    public Tool on(Path kubeconfig) {
        return with("--kubeconfig=" + kubeconfig);
    }

    public Result run(String... arguments) {
        return pipe("", arguments);
    }

    public Result pipe(String input, String... arguments) {
        try {
            Process process = new ProcessBuilder(with(arguments).command()).start();
            CompletableFuture<String> err =
                    CompletableFuture.supplyAsync(() -> text(process.errorReader(UTF_8)), Thread::startVirtualThread);
            CompletableFuture<String> out =
                    CompletableFuture.supplyAsync(() -> text(process.inputReader(UTF_8)), Thread::startVirtualThread);
            try (Writer writer = process.outputWriter(UTF_8)) {
                writer.write(input);
            }
            return new Result(
                    process.onExit().orTimeout(15, TimeUnit.MINUTES).join().exitValue(), out.join(), err.join());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(BufferedReader reader) {
        return reader.lines().map(line -> line + "\n").collect(Collectors.joining());
    }

    private static Tool of(Bundle bundle, String program) {
        return new Tool(List.of(Programs.ofThisMachine().find(bundle, program).toString()));
    }
}
