package dev.trimtab.cli;

import dev.trimtab.bench.soak.Check;
import dev.trimtab.bench.soak.Soak;
import dev.trimtab.cli.flags.Checks;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Failure;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The soak. Faults are narrated on standard error, and the checks printed on standard output. */
@RegisterForReflection
@Command(name = "soak", description = "Run two replicas on the sandbox under faults, and check that they did no harm.")
final class BenchSoakCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(names = "--duration", defaultValue = "30m", description = "How long faults and load go on.")
    Duration duration;

    @Option(
            names = "--seed",
            paramLabel = "N",
            defaultValue = "1",
            description = "Decides the load, and the order and length of the faults.")
    long seed;

    @Option(names = "--logs", paramLabel = "DIRECTORY", description = "Where to keep the replicas' logs.")
    @Nullable
    Path logs;

    @Override
    public void run() {
        Checks.atLeast("--duration", duration, Duration.ofSeconds(30));
        if (logs != null && !(Files.isDirectory(logs) && Files.isWritable(logs))) {
            throw new BadInput("--logs: " + logs + " is not a directory that can be written to");
        }
        PrintWriter out = command.commandLine().getOut();
        Soak.Result result =
                Soak.run(duration, seed, logs, command.commandLine().getErr()::println);
        out.println("Soak of " + Durations.format(duration) + " with seed " + seed);
        result.checks().forEach(out::println);
        out.println(result.details());
        List<String> failed = result.checks().stream()
                .filter(check -> check.result() == Check.Result.FAILED)
                .map(Check::name)
                .toList();
        if (!failed.isEmpty()) {
            throw new Failure("the soak failed these checks: " + String.join(", ", failed));
        }
    }
}
