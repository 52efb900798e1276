package dev.trimtab.cli;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.tools.migration.Assessment;
import dev.trimtab.tools.migration.AssessmentText;
import dev.trimtab.tools.migration.Finding;
import dev.trimtab.tools.migration.Inventory;
import dev.trimtab.tools.migration.ManifestReader;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Says what would become of an installation under Trimtab. */
@RegisterForReflection
@Command(
        name = "check",
        description = "List what Trimtab would honour, change or refuse of your autoscalers' flags and objects.",
        footer = "%nIt writes nothing. The exit status is 1 if something is refused or could not be read.%nLimits: "
                + ManifestReader.LARGEST_MIB + " MiB a file, and " + ManifestReader.MOST_FILES + " files a folder.")
final class CheckCommand implements Callable<Integer> {

    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Parameters(
            paramLabel = "FILE|DIR",
            description = "Manifests to read in place of the cluster; - is standard input.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "The same. Repeatable.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            defaultValue = "text",
            description = "text or json.")
    Format format = Format.TEXT;

    private int status;

    @Override
    public Integer call() {
        List<Path> given = Stream.concat(paths.stream(), files.stream()).toList();
        if (given.isEmpty()) {
            report(Inventory.of(cluster.open().api(), Instant.now()));
        } else if (cluster.kubeconfig.given()) {
            throw new BadInput("give files or --kubeconfig and --context, not both");
        } else {
            report(ManifestReader.read(given, System.in));
        }
        return status;
    }

    private void report(Inventory inventory) {
        Assessment assessment = Assessment.of(inventory, CommandParser.run(), CommandParser.nanny());
        PrintWriter out = spec.commandLine().getOut();
        if (format == Format.JSON) {
            out.println(Json.tree(assessment).toPrettyString());
        } else {
            AssessmentText.lines(assessment).forEach(out::println);
        }
        status = assessment.count(Finding.Verdict.REFUSED) > 0 ? 1 : 0;
    }
}
