package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.bench.soak.Check;
import dev.trimtab.lab.bench.soak.Soak;
import dev.trimtab.lab.bench.soak.TenantSoak;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The soak. Faults are narrated on standard error, and the checks printed on standard output. */
@Command(name = "soak", description = "Run two replicas on the sandbox under faults, and check that they did no harm.")
final class BenchSoakCommand implements Runnable {
    private static final int ROUNDS = 21;

    enum Part {
        TENANT,
        FAULTS
    }

    @Spec
    CommandSpec command;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(
            names = "--parts",
            paramLabel = "tenant|faults",
            split = ",",
            defaultValue = "tenant,faults",
            description = "A namespace that does its worst beside another, and faults under load.")
    Set<Part> parts;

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
        FlagChecks.atLeast("--duration", duration, Duration.ofSeconds(30));
        if (logs != null && !(Files.isDirectory(logs) && Files.isWritable(logs))) {
            throw new BadInput("--logs: " + logs + " is not a directory that can be written to");
        }
        PrintWriter out = command.commandLine().getOut();
        Consumer<String> progress = command.commandLine().getErr()::println;
        List<Check> checks = new ArrayList<>();
        if (parts.contains(Part.TENANT)) {
            checks.addAll(TenantSoak.run(ROUNDS, logs, progress));
            out.println("A namespace beside one that does its worst");
            checks.forEach(out::println);
        }
        if (parts.contains(Part.FAULTS)) {
            Soak.Result result = Soak.run(duration, seed, logs, progress);
            out.println("Soak of " + Durations.format(duration) + " with seed " + seed);
            result.checks().forEach(out::println);
            out.println(result.details());
            checks.addAll(result.checks());
        }
        List<String> failed = checks.stream()
                .filter(check -> check.result() == Check.Result.FAILED)
                .map(Check::name)
                .toList();
        if (!failed.isEmpty()) {
            throw new Failure("the soak failed these checks: " + String.join(", ", failed));
        }
    }
}
