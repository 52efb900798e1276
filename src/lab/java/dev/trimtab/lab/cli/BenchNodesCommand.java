package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.cli.flags.NodesFlags;
import dev.trimtab.core.model.Durations;
import dev.trimtab.lab.bench.nodes.Constraint;
import dev.trimtab.lab.bench.nodes.NodesBench;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times the node scaler's passes on a large cluster in memory. */
@Command(
        name = "nodes",
        description =
                "Time scale-up, scale-down and consolidation on a large cluster, with and without pod constraints.")
final class BenchNodesCommand implements Runnable {
    /** Each workload has a pod on 28 different nodes. */
    private static final int FEWEST_NODES = 30;

    @Option(names = "--nodes", paramLabel = "N", description = "Nodes in the cluster, with 30 pods each.")
    int nodes = 1_000;

    @Option(names = "--pending", paramLabel = "N", description = "Pods that wait for a node in the scale-up.")
    int pending = 8_000;

    @Option(names = "--runs", paramLabel = "N", description = "Timed passes of each kind, after five to warm up.")
    int runs = 9;

    @Option(
            names = "--constraints",
            split = ",",
            paramLabel = "NAME",
            description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Constraint> constraints = new ArrayList<>(List.of(Constraint.values()));

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        FlagChecks.between("--nodes", nodes, FEWEST_NODES, 5_000);
        FlagChecks.between("--pending", pending, 1, 150_000);
        FlagChecks.between("--runs", runs, 1, 10_000);
        NodesBench bench = bench();

        PrintWriter out = spec.commandLine().getOut();
        out.format(
                Locale.ROOT,
                "%,d nodes, %,d running pods, %,d pending in the scale-up%n%n",
                nodes,
                bench.pods(),
                pending);
        out.format(
                "%-11s %-28s %9s %9s %9s  %s%n",
                "pass", "constraint on every pod", "median ms", "best ms", "CPU ms", "outcome");
        for (Constraint constraint : constraints) {
            print(out, "scale-up", constraint, bench.scaleUp(constraint, pending));
        }
        for (Constraint constraint : constraints) {
            print(out, "scale-down", constraint, bench.scaleDown(constraint));
        }
        NodesBench priced = bench("--expander=price", "--consolidate");
        for (Constraint constraint : constraints) {
            print(out, "by price", constraint, priced.scaleUp(constraint, pending));
        }
        for (Constraint constraint : constraints) {
            print(out, "consolidate", constraint, priced.consolidation(constraint));
        }
    }

    private NodesBench bench(String... flags) {
        NodesFlags parsed = new NodesFlags();
        new CommandLine(parsed)
                .registerConverter(Duration.class, Durations::parse)
                .parseArgs(flags);
        return new NodesBench(parsed.config(""), nodes, runs);
    }

    private static void print(PrintWriter out, String pass, Constraint constraint, NodesBench.Timing timing) {
        out.format(
                Locale.ROOT,
                "%-11s %-28s %9.0f %9.0f %9.0f  %s%n",
                pass,
                constraint.label(),
                timing.medianMillis(),
                timing.bestMillis(),
                timing.cpuMillis(),
                timing.outcome());
        out.flush();
    }
}
