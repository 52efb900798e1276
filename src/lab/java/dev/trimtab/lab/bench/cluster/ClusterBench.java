package dev.trimtab.lab.bench.cluster;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.lab.bench.cluster.load.BenchLayout;
import dev.trimtab.lab.bench.cluster.load.BenchUsage;
import dev.trimtab.lab.bench.cluster.load.Population;
import dev.trimtab.lab.bench.cluster.measure.Contender;
import dev.trimtab.lab.bench.cluster.measure.Figure;
import dev.trimtab.lab.bench.cluster.measure.Horizontal;
import dev.trimtab.lab.bench.cluster.measure.Part;
import dev.trimtab.lab.bench.cluster.measure.Processes;
import dev.trimtab.lab.bench.cluster.measure.Sidecar;
import dev.trimtab.lab.bench.cluster.testbed.RealTestbed;
import dev.trimtab.lab.bench.cluster.testbed.SyntheticTestbed;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Loads one cluster, and measures each contender on it in turn, from the same starting state. */
public final class ClusterBench {
    public static final String UPSTREAM = "upstream";

    public static final String BASELINE = "baseline";
    private static final String KUBERNETES = "HPA controller";
    private static final Duration IDLE = Duration.ofSeconds(8);

    /**
     * What to run.
     *
     * @param builds the command that starts Trimtab, by the name of its column
     * @param steady how long the steady part lasts
     */
    public record Plan(
            boolean synthetic,
            SequencedMap<String, List<String>> builds,
            @Nullable Peers peers,
            Set<Part> parts,
            Duration steady) {}

    /** The figures at one size, by contender. */
    public record Result(BenchLayout layout, SequencedMap<String, Map<Figure, Double>> columns) {
        public int nodes() {
            return layout.workloads();
        }
    }

    private final Plan plan;
    private final Testbed testbed;
    private final Population population;
    private final Consumer<String> progress;
    private final SequencedMap<String, Map<Figure, Double>> columns = new LinkedHashMap<>();

    ClusterBench(Plan plan, Testbed testbed, Population population, Consumer<String> progress) {
        this.plan = plan;
        this.testbed = testbed;
        this.population = population;
        this.progress = progress;
    }

    /** Hands over the figures also if a part fails, and then throws. */
    public static void run(Plan plan, BenchLayout layout, Consumer<String> progress, Consumer<Result> results) {
        BenchUsage usage = new BenchUsage(layout);
        try (Testbed testbed = plan.synthetic() ? new SyntheticTestbed(usage) : new RealTestbed(usage, true)) {
            ClusterBench bench = new ClusterBench(plan, testbed, new Population(testbed, usage), progress);
            try {
                plan.builds().forEach(bench::measureIdle);
                progress.accept("Loading " + layout.workloads() + " nodes and " + bench.population.pods() + " pods");
                bench.population.create();
                bench.measureAll();
            } finally {
                results.accept(bench.result());
            }
        }
    }

    Result result() {
        return new Result(population.layout(), columns);
    }

    void measureAll() {
        plan.builds().forEach(this::measureTrimtab);
        if (plan.parts().contains(Part.HORIZONTAL)) {
            testbed.plane().ifPresent(this::measureHpaController);
        }
        Optional.ofNullable(plan.peers()).ifPresent(this::measurePeers);
    }

    private void measureIdle(String name, List<String> program) {
        ControllerProcess controller = start(name, program);
        Uninterruptibles.sleepUninterruptibly(IDLE);
        column(name).put(Figure.IDLE_MEMORY, new Processes(List.of(controller.process())).memory());
        controller.stop();
        population.deleteAll(Kind.MUTATING_WEBHOOKS);
    }

    private void measureTrimtab(String name, List<String> program) {
        population.reset();
        if (plan.parts().contains(Part.NANNY)) {
            progress.accept(name + ": " + Part.NANNY);
            Sidecar.measure(testbed, population, program, column(name));
        }
        Instant started = Instant.now();
        ControllerProcess controller = start(name, program);
        column(name)
                .put(Figure.FIRST_LIST, Duration.between(started, Instant.now()).toMillis() / 1000.0);
        measure(name, new Processes(List.of(controller.process())), EnumSet.of(Part.NANNY));
    }

    private void measureHpaController(ControlPlane plane) {
        progress.accept(KUBERNETES + ": " + Part.HORIZONTAL);
        population.removePending();
        Processes manager = new Processes(List.of(plane.startControllerManager()));
        Horizontal.measure(
                new Contender(testbed, population, manager, column(KUBERNETES)), Kind.HPA, Account.KUBERNETES);
        plane.killControllerManager();
    }

    private void measurePeers(Peers peers) {
        population.reset();
        measure(UPSTREAM, peers.start(testbed), EnumSet.of(Part.HORIZONTAL, Part.CHURN, Part.NANNY));
    }

    private void measure(String name, Processes processes, Set<Part> skipped) {
        Contender trial = new Contender(testbed, population, processes, column(name));
        progress.accept(name + ": waiting for every VPA's first recommendation");
        trial.await(
                "a recommendation in each VPA",
                () -> population.count(Kind.VPA, "/status/recommendation/containerRecommendations/0")
                        == population.size());
        for (Part part : Sets.difference(plan.parts(), skipped)) {
            progress.accept(name + ": " + part);
            part.measure(trial, plan.steady());
        }
        processes.children().forEach(ChildProcess::kill);
        population.deleteAll(Kind.MUTATING_WEBHOOKS);
    }

    /** An earlier release may know no prices. */
    private ControllerProcess start(String name, List<String> program) {
        PageCache.evict(testbed.workspace(), program.getFirst());
        List<String> flags = name.equals(BASELINE)
                ? List.of("--cloud-provider=clusterapi")
                : List.of("--cloud-provider=clusterapi", "--expander=price", "--consolidate");
        return new ControllerProcess(testbed.workspace(), program, testbed.kubeconfig(), flags, Map.of()).awaitReady();
    }

    private Map<Figure, Double> column(String name) {
        return columns.computeIfAbsent(name, _ -> new EnumMap<>(Figure.class));
    }
}
