package dev.trimtab.tools.report.read;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.util.concurrent.AtomicDouble;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.platform.prometheus.Totals;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Reads the workloads' history from Prometheus, in batches that stay far below its limits. No series is kept. */
public final class RecordedUsage {
    /** Of the containers that run now. Prometheus allows 50 million samples, and a reply has 32 MiB at most. */
    private static final int SAMPLES_IN_A_QUERY = 250_000;

    private static final int WORKLOADS_IN_A_QUERY = 40;
    private static final int QUERIES_AT_ONCE = 3;
    private static final int FAILURES_TOLERATED = 3;

    /** Long enough to even out work that comes once a minute, and near the minute by which the controller samples. */
    private static final Duration SHORTEST_RATE = Duration.ofMinutes(2);

    private static final Duration LONGEST_SCRAPE = Duration.ofMinutes(5);

    private record Batch(String pods, int containers, PodOwners owners, Map<Ref.Id, RunningWorkload> workloads) {}

    private final Prometheus prometheus;
    private final UsageQueries queries;
    private final HistorySteps steps;
    private final Consumer<String> missing;
    private final AtomicInteger failuresInARow = new AtomicInteger();
    private final AtomicBoolean throttlingKnown = new AtomicBoolean();

    /** {@code missing} is called from several threads. */
    public RecordedUsage(Prometheus prometheus, UsageQueries queries, HistorySteps steps, Consumer<String> missing) {
        this.prometheus = prometheus;
        this.queries = queries;
        this.steps = steps;
        this.missing = missing;
    }

    /** The histories of those workloads of which Prometheus has any. {@code progress} takes the number that are done. */
    public Map<Ref.Id, WorkloadHistory> read(
            List<RunningWorkload> workloads, ClusterReading cluster, RecommenderConfig config, IntConsumer progress) {
        Map<Ref.Id, WorkloadHistory> read = new ConcurrentHashMap<>();
        AtomicInteger done = new AtomicInteger();
        try (ExecutorService threads = Executors.newFixedThreadPool(QUERIES_AT_ONCE)) {
            batches(workloads, cluster).stream()
                    .map(batch -> CompletableFuture.runAsync(
                            () -> {
                                read.putAll(read(batch, workload -> new WorkloadHistory(workload, cluster, config)));
                                progress.accept(done.addAndGet(batch.workloads().size()));
                            },
                            threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        if (!read.isEmpty() && !throttlingKnown.get()) {
            missing.accept(
                    "Prometheus has no container_cpu_cfs_periods_total for these pods, so throttling is not known.");
        }
        return read;
    }

    /** At each step; NaN where it is not known. */
    public double[] nodeCounts() {
        Totals counts = new Totals(steps.start(), steps.end(), steps.step());
        optional(
                "the number of nodes",
                () -> prometheus.range(queries.nodes(), steps.start(), steps.end(), steps.step(), counts::raiseTo));
        return counts.values();
    }

    private List<Batch> batches(List<RunningWorkload> workloads, ClusterReading cluster) {
        ListMultimap<String, RunningWorkload> all = Multimaps.index(
                RunningWorkload.in(cluster, "", Selector.EVERYTHING),
                workload -> workload.ref().key().namespace());
        List<Batch> batches = new ArrayList<>();
        Multimaps.index(workloads, workload -> workload.ref().key().namespace())
                .asMap()
                .forEach((namespace, wanted) -> {
                    PodOwners owners = new PodOwners(
                            cluster.view(),
                            namespace,
                            all.get(namespace).stream()
                                    .map(RunningWorkload::ref)
                                    .toList());
                    NavigableMap<String, Integer> containersByPod = new TreeMap<>();
                    all.get(namespace)
                            .forEach(workload -> workload.pods()
                                    .forEach(pod -> containersByPod.put(
                                            pod.key().name(),
                                            pod.spec().running().size())));
                    for (List<RunningWorkload> some : Iterables.partition(wanted, WORKLOADS_IN_A_QUERY)) {
                        List<String> stems = some.stream()
                                .flatMap(RecordedUsage::stems)
                                .distinct()
                                .toList();
                        // A stem also matches the pods of a workload whose name goes on from it.
                        int containers = stems.stream()
                                .flatMap(stem ->
                                        containersByPod.subMap(stem, stem + Character.MAX_VALUE).values().stream())
                                .mapToInt(count -> count)
                                .sum();
                        batches.add(new Batch(
                                UsageQueries.pods(namespace, stems.stream()),
                                Math.max(containers, some.size()),
                                owners,
                                Maps.uniqueIndex(
                                        some, workload -> workload.ref().id())));
                    }
                });
        return batches;
    }

    /** An operator may name its pods as it likes. */
    private static Stream<String> stems(RunningWorkload workload) {
        String stem = PodOwners.stem(workload.ref().key().name() + "-");
        return Stream.concat(
                Stream.of(stem),
                workload.pods().stream()
                        .map(pod -> pod.key().name())
                        .filter(name -> !name.startsWith(stem))
                        .limit(WORKLOADS_IN_A_QUERY));
    }

    /** Part of a history would read as less demand, so a batch that fails gives none. */
    private Map<Ref.Id, WorkloadHistory> read(Batch batch, Function<RunningWorkload, WorkloadHistory> blank) {
        if (failuresInARow.get() >= FAILURES_TOLERATED) {
            return Map.of();
        }
        Map<Ref.Id, WorkloadHistory> histories = Map.copyOf(Maps.transformValues(batch.workloads(), blank::apply));
        Function<Prometheus.TimeSeries, Optional<WorkloadHistory>> owner =
                series -> batch.owners().of(label(series, "pod")).map(histories::get);
        Duration length = steps.step().multipliedBy(steps.count());
        try {
            Duration scrape = scrapeInterval(batch);
            optional(
                    "the owners of past pods",
                    () -> prometheus.query(
                            queries.owners(batch.pods(), length),
                            steps.end(),
                            series -> batch.owners()
                                    .note(
                                            label(series, "pod"),
                                            label(series, "owner_kind"),
                                            label(series, "owner_name"))));
            range(
                    queries.cpu(batch.pods(), Comparators.max(SHORTEST_RATE, scrape.multipliedBy(2))),
                    batch,
                    true,
                    owner);
            range(queries.memory(batch.pods(), steps.step()), batch, false, owner);
            failuresInARow.set(0);
        } catch (QueryFailure e) {
            failuresInARow.incrementAndGet();
            missing.accept("Some history cannot be read: " + e.getMessage() + ".");
            return Map.of();
        }
        Map<Ref.Id, WorkloadHistory> found =
                Maps.filterValues(histories, history -> history.origin() == WorkloadHistory.Origin.PROMETHEUS);
        found.values().forEach(history -> history.deriveDemand(steps));
        optional(
                "OOM kills",
                () -> prometheus.query(
                        queries.outOfMemory(batch.pods(), length),
                        steps.end(),
                        series -> owner.apply(series)
                                .ifPresent(history ->
                                        history.use(label(series, "container")).ranOutOfMemory())));
        optional(
                "throttling",
                () -> prometheus.query(
                        queries.throttled(batch.pods()),
                        steps.end(),
                        series -> owner.apply(series).ifPresent(history -> {
                            throttlingKnown.set(true);
                            history.use(label(series, "container"))
                                    .throttled(series.samples().getFirst().value());
                        })));
        return found;
    }

    /** A rate needs two samples. */
    private Duration scrapeInterval(Batch batch) {
        AtomicDouble scrapes = new AtomicDouble();
        prometheus.query(
                queries.scrapes(batch.pods()),
                steps.end(),
                series -> scrapes.set(series.samples().getFirst().value()));
        return Comparators.min(
                LONGEST_SCRAPE, UsageQueries.SCRAPES_COUNTED.dividedBy(Math.max(1, Math.round(scrapes.get()))));
    }

    private void range(
            String query, Batch batch, boolean cpu, Function<Prometheus.TimeSeries, Optional<WorkloadHistory>> owner) {
        int stride = Math.max(1, SAMPLES_IN_A_QUERY / batch.containers());
        for (int first = 0; first < steps.count(); first += stride) {
            prometheus.range(
                    query,
                    steps.time(first),
                    steps.time(Math.min(first + stride, steps.count()) - 1),
                    steps.step(),
                    series -> owner.apply(series)
                            .ifPresent(history -> history.addRecorded(
                                    label(series, "pod"), label(series, "container"), cpu, series.samples(), steps)));
        }
    }

    private void optional(String what, Runnable query) {
        try {
            query.run();
        } catch (QueryFailure e) {
            missing.accept("Prometheus does not tell " + what + ": " + e.getMessage() + ".");
        }
    }

    private static String label(Prometheus.TimeSeries series, String name) {
        return series.labels().getOrDefault(name, "");
    }
}
