package dev.trimtab.cli;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.recommender.Recommender;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import dev.trimtab.tools.input.CsvFile;
import dev.trimtab.tools.input.UsageCsv;
import dev.trimtab.tools.input.UsageUnits;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs the controller's recommender on a file. */
@RegisterForReflection
@Command(name = "recommend", description = "Recommend requests from a " + UsageCsv.HEADER + " CSV file.")
final class RecommendCommand implements Runnable {
    @RegisterForReflection
    enum Output {
        TABLE,
        JSON
    }

    @Parameters(
            paramLabel = "FILE",
            showDefaultValue = Visibility.NEVER,
            description = "The usage of pods, or - for standard input.")
    Path file = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|json",
            description = "The format of the result.")
    Output output = Output.TABLE;

    @Option(names = "--min-cpu", paramLabel = "QUANTITY", description = "Each container's minAllowed CPU; 0 is none.")
    Quantity minCpu = Quantity.ZERO;

    @Option(names = "--max-cpu", paramLabel = "QUANTITY", description = "Each container's maxAllowed CPU; 0 is none.")
    Quantity maxCpu = Quantity.ZERO;

    @Option(
            names = "--min-memory",
            paramLabel = "QUANTITY",
            description = "Each container's minAllowed memory; 0 is none.")
    Quantity minMemory = Quantity.ZERO;

    @Option(
            names = "--max-memory",
            paramLabel = "QUANTITY",
            description = "Each container's maxAllowed memory; 0 is none.")
    Quantity maxMemory = Quantity.ZERO;

    @Option(
            names = "--cpu-unit",
            paramLabel = "cores|millicores",
            showDefaultValue = Visibility.NEVER,
            description = "Of CPU without a suffix. Unless given it is cores, and absurd amounts are refused.")
    UsageUnits.@Nullable Cpu cpuUnit;

    @Option(
            names = "--memory-unit",
            paramLabel = "bytes|kib|mib|gib",
            showDefaultValue = Visibility.NEVER,
            description = "Of memory without a suffix. Unless given it is bytes, and absurd amounts are refused.")
    UsageUnits.@Nullable Memory memoryUnit;

    @Option(
            names = "--workloads",
            paramLabel = "one|pod-names",
            showDefaultValue = Visibility.NEVER,
            description = "For a file without a workload column: all pods are one workload, or their names tell.")
    UsageReplay.@Nullable Workloads workloads;

    @Mixin
    CsvFlags csv = new CsvFlags();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        check(Resources.CPU, minCpu, maxCpu);
        check(Resources.MEMORY, minMemory, maxMemory);
        ResourcePolicy policy =
                ResourcePolicy.forAll(ContainerPolicy.bounded(bounds(minCpu, minMemory), bounds(maxCpu, maxMemory)));
        RecommenderConfig config = RecommenderConfig.DEFAULT;
        SortedMap<String, UsageHistory> histories;
        try (CsvFile input = CsvFile.open(file)) {
            histories = UsageReplay.of(
                    new UsageCsv(input, csv.options(), new UsageUnits(cpuUnit, memoryUnit)),
                    config,
                    workloads,
                    warning -> spec.commandLine().getErr().println("warning: " + warning));
        }
        Map<String, ContainerRecommendation> containers = new HashMap<>();
        histories.forEach((workload, history) -> new Recommender(config)
                .recommend(history, policy)
                .containers()
                .forEach((container, advice) ->
                        containers.put(histories.size() == 1 ? container : workload + "/" + container, advice)));
        Recommendation result = new Recommendation(containers);
        if (result.isEmpty()) {
            throw new BadInput(file + " has no measurement in any row");
        }
        spec.commandLine()
                .getOut()
                .println(output == Output.JSON ? RecommendationText.json(result) : RecommendationText.table(result));
    }

    private static void check(String resource, Quantity least, Quantity most) {
        if (least.signum() < 0 || most.signum() < 0) {
            throw new BadInput((least.signum() < 0 ? "--min-" : "--max-") + resource + " must not be negative");
        }
        if (most.signum() > 0 && least.compareTo(most) > 0) {
            throw new BadInput("--min-" + resource + " " + least + " is above --max-" + resource + " " + most);
        }
    }

    private static Resources bounds(Quantity cpu, Quantity memory) {
        Map<String, Quantity> bounds = new HashMap<>(Map.of(Resources.CPU, cpu, Resources.MEMORY, memory));
        bounds.values().removeIf(bound -> bound.signum() == 0);
        return new Resources(bounds);
    }
}
