package dev.trimtab.lab.bench.fleets;

import com.google.common.collect.ImmutableList;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.tools.simulation.Simulation;
import dev.trimtab.tools.simulation.SimulationResult;
import dev.trimtab.tools.simulation.report.Comparison;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs each fleet under several set-ups, and compares cost, evictions and waiting. */
public record FleetBench(ScenarioReader reader, List<SetUp> setUps, boolean each) {
    /** A scenario's first line may give the least that its pods could cost. */
    private static final Pattern BOUND = Pattern.compile("# bound: (\\d+(?:\\.\\d+)?)");

    /** The flags replace the scenario's own. */
    public enum SetUp {
        DEFAULTS("Default flags"),
        PRICE("--expander=price", "--expander=price"),
        CONSOLIDATE("--expander=price --consolidate", "--expander=price", "--consolidate"),
        BASELINE("Baseline by Karpenter's published rules");

        private final String label;
        private final ImmutableList<String> flags;

        SetUp(String label, String... flags) {
            this.label = label;
            this.flags = ImmutableList.copyOf(flags);
        }
    }

    private record Fleet(String name, Scenario scenario, double bound) {}

    private record Figures(double overBound, double evictionsAPodDay, double waitingPercent) {}

    public String run(List<Path> files) {
        List<Fleet> fleets = files.stream()
                .map(file -> new Fleet(file.toString(), reader.read(file), bound(file)))
                .toList();
        List<List<String>> rows = new ArrayList<>(List.of(List.of(
                "Set-up",
                "Cost over the bound: mean",
                "most",
                "Evictions a pod-day: mean",
                "most",
                "Waiting, %: mean",
                "most")));
        for (SetUp setUp : setUps) {
            List<Figures> figures =
                    fleets.parallelStream().map(fleet -> run(fleet, setUp)).toList();
            rows.add(row(setUp.label, figures));
            IntStream.range(0, each ? fleets.size() : 0)
                    .forEach(at -> rows.add(row("  " + fleets.get(at).name(), List.of(figures.get(at)))));
        }
        return Comparison.aligned(rows);
    }

    private Figures run(Fleet fleet, SetUp setUp) {
        Scenario scenario = fleet.scenario();
        Variant given = scenario.variants().getFirst();
        Variant variant =
                new Variant(setUp.label, true, reader.flags().parse(setUp.flags), given.objects(), given.pools());
        SimulationResult result = (setUp == SetUp.BASELINE
                        ? new Simulation(
                                scenario,
                                variant,
                                _ -> {},
                                (world, _) -> List.of(new KarpenterRules(world, variant.pools())))
                        : new Simulation(scenario, variant, _ -> {}))
                .finish();
        return new Figures(
                result.cost() / fleet.bound(),
                24.0 * result.evictions() / result.replicaHours(),
                100 * result.pendingPodHours() / result.replicaHours());
    }

    private static List<String> row(String name, List<Figures> figures) {
        List<String> row = new ArrayList<>(List.of(name));
        for (ToDoubleFunction<Figures> part : List.<ToDoubleFunction<Figures>>of(
                Figures::overBound, Figures::evictionsAPodDay, Figures::waitingPercent)) {
            DoubleSummaryStatistics all = figures.stream().mapToDouble(part).summaryStatistics();
            row.addAll(List.of(Comparison.number(all.getAverage(), 3), Comparison.number(all.getMax(), 3)));
        }
        return row;
    }

    private static double bound(Path file) {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.findFirst()
                    .map(BOUND::matcher)
                    .filter(Matcher::matches)
                    .map(bound -> Double.parseDouble(bound.group(1)))
                    .filter(bound -> bound > 0)
                    .orElseThrow(() ->
                            new BadInput(file + ", line 1: expected the least possible cost, as in '# bound: 1234.5'"));
        } catch (IOException e) {
            throw new BadInput(file + ": cannot be read: " + e.getMessage(), e);
        }
    }
}
