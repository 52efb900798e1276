package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.bench.cluster.ClusterBench;
import dev.trimtab.lab.bench.cluster.FigureTable;
import dev.trimtab.lab.bench.cluster.GrowthChart;
import dev.trimtab.lab.bench.cluster.Peers;
import dev.trimtab.lab.bench.cluster.load.BenchLayout;
import dev.trimtab.lab.bench.cluster.load.NodeGroups;
import dev.trimtab.lab.bench.cluster.measure.Part;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The whole controller on a large cluster. Progress goes to standard error, and the figures to standard output. */
@Command(
        name = "cluster",
        description = "Measure the controller's memory, CPU and reaction times on a large cluster. Needs Linux.")
final class BenchClusterCommand implements Runnable {
    enum Build {
        NATIVE,
        JVM;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec
    CommandSpec command;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(
            names = "--nodes",
            split = ",",
            paramLabel = "N",
            defaultValue = "1000",
            description = "Nodes, and Deployments of 30 pods. Several sizes are run in turn.")
    List<Integer> sizes;

    @Option(
            names = "--namespaces",
            paramLabel = "N",
            defaultValue = "1",
            description = "How many namespaces the Deployments are spread over.")
    int namespaces;

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description =
                    "Also measure this native executable of an earlier release, without prices and consolidation.")
    @Nullable
    Path baseline;

    @Option(
            names = "--synthetic",
            description = "Use an API server in this process, which holds more and loads sooner than the real one.")
    boolean synthetic;

    @Option(
            names = "--peers",
            paramLabel = "DIRECTORY",
            description =
                    "Also measure upstream's recommender, updater, admission-controller and cluster-autoscaler from this folder. The admission controller listens on every address.")
    @Nullable
    Path peers;

    @Option(names = "--parts", split = ",", paramLabel = "PART", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Part> parts = new ArrayList<>(List.of(Part.values()));

    @Option(
            names = "--builds",
            split = ",",
            paramLabel = "BUILD",
            description =
                    "Some of: ${COMPLETION-CANDIDATES}. By default the JVM, and the native executable if it is built.")
    List<Build> builds = new ArrayList<>();

    @Option(
            names = "--steady",
            defaultValue = "2m",
            description = "How long the steady part lasts. Usage is read once a minute, so give whole minutes.")
    Duration steady;

    @Option(names = "--plot", paramLabel = "FILE.svg", description = "Draw how memory and CPU grow with the sizes.")
    @Nullable
    Path plot;

    @Override
    public void run() {
        sizes.forEach(nodes -> FlagChecks.between("--nodes", nodes, NodeGroups.COUNT, 5_000));
        FlagChecks.between("--namespaces", namespaces, 1, Collections.min(sizes));
        FlagChecks.atLeast("--steady", steady, Duration.ofSeconds(1));
        if (synthetic && peers != null) {
            throw new BadInput("--peers needs the real API server, so it does not go with --synthetic");
        }
        if (plot != null && !(parts.contains(Part.STEADY) && Files.isDirectory(plot.resolveSibling(".")))) {
            throw new BadInput("--plot needs the part steady, and a file in a directory that exists");
        }
        Peers upstream = peers == null ? null : new Peers(peers);
        ClusterBench.Plan plan = new ClusterBench.Plan(synthetic, programs(), upstream, EnumSet.copyOf(parts), steady);
        List<ClusterBench.Result> results = new ArrayList<>();
        for (int nodes : sizes) {
            ClusterBench.run(
                    plan,
                    new BenchLayout(nodes, namespaces),
                    command.commandLine().getErr()::println,
                    result -> {
                        results.add(result);
                        command.commandLine().getOut().println(FigureTable.of(result, synthetic));
                    });
        }
        if (plot != null) {
            try {
                Files.writeString(plot, GrowthChart.of(results, synthetic));
            } catch (IOException e) {
                throw new Failure("--plot: cannot write " + plot + ": " + e.getMessage(), e);
            }
        }
    }

    private SequencedMap<String, List<String>> programs() {
        SequencedMap<String, List<String>> programs = new LinkedHashMap<>();
        Optional<String> executable = TrimtabProgram.executable();
        if (builds.contains(Build.NATIVE) || (builds.isEmpty() && executable.isPresent())) {
            programs.put(
                    "native",
                    List.of(executable.orElseThrow(() -> new BadInput(
                            "--builds: there is no current native executable; run `./trimtab build --native`"))));
        }
        if (builds.contains(Build.JVM) || builds.isEmpty()) {
            programs.put("JVM", TrimtabProgram.onJvm());
        }
        if (baseline != null) {
            if (!Files.isRegularFile(baseline) || !Files.isExecutable(baseline)) {
                throw new BadInput("--baseline: " + baseline + " is not an executable");
            }
            programs.put(
                    ClusterBench.BASELINE, List.of(baseline.toAbsolutePath().toString()));
        }
        return programs;
    }
}
