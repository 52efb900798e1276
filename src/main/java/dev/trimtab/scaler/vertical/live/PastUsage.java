package dev.trimtab.scaler.vertical.live;

import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.hash.Hashing;
import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.prometheus.PromQl;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.Prometheus.TimeSeries;
import dev.trimtab.platform.prometheus.Totals;
import dev.trimtab.scaler.vertical.recommender.Checkpoint;
import dev.trimtab.scaler.vertical.recommender.UsageHistory;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what one VPA's pods have used from Prometheus. Series are folded in as they arrive, and none is kept. */
final class PastUsage {
    private static final int PODS_IN_A_QUERY = 40;
    private static final int LONGEST_PREFIX = 52;

    /** A level of demand counts once it has been held for this long. */
    private static final Duration DEMAND_STEP = Duration.ofMinutes(5);

    /** Usage by container name, and total demand by the scopes that were asked for. */
    record Past(Map<String, Checkpoint> containers, Map<String, DemandHistory> demand) {}

    private final PrometheusHistory.Config config;
    private final Prometheus prometheus;
    private final ClusterView view;
    private final Targets targets;

    /** For each namespace, the names of the pods that have had each set of labels. */
    private final Cache<String, ListMultimap<Map<String, String>, String>> podsByLabels = CacheBuilder.newBuilder()
            .maximumSize(16)
            .softValues()
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    PastUsage(PrometheusHistory.Config config, ClusterView view, Targets targets) {
        this.config = config;
        this.prometheus = new Prometheus(config.server());
        this.view = view;
        this.targets = targets;
    }

    /**
     * Throws {@link QueryFailure}.
     *
     * @param history an empty one to work in
     * @param scopes the containers whose total demand is wanted; the empty name stands for all
     */
    Past read(Vpa vpa, Selector selector, UsageHistory history, List<String> scopes, Instant now) {
        String namespace = vpa.key().namespace();
        List<Pod> current = view.podsMatching(namespace, selector).stream()
                .filter(targets.ownedBy(vpa.target(), selector))
                .toList();
        Set<String> initContainers = current.stream()
                .flatMap(pod -> pod.spec().initContainers().stream())
                .filter(container -> !container.sidecar())
                .map(Container::name)
                .collect(Collectors.toSet());
        Instant start = now.minus(config.length());
        Map<String, Totals> demand = Maps.toMap(scopes, _ -> new Totals(start, now, DEMAND_STEP));
        for (List<String> pods : Iterables.partition(podNames(vpa, selector, current, now), PODS_IN_A_QUERY)) {
            Batch batch = new Batch(namespace, pods, start, now);
            batch.addUsage(history, container -> !initContainers.contains(container));
            if (!demand.isEmpty()) {
                batch.addDemand(demand);
            }
        }
        history.retainPods(_ -> false);
        return new Past(history.save(), Map.copyOf(Maps.transformValues(demand, PastUsage::demandOf)));
    }

    /** The queries for some of the pods. */
    private final class Batch {
        private final String namespace;
        private final List<String> pods;
        private final Instant start;
        private final Instant end;
        private final PrometheusHistory.UsageSeries usage = config.usage();

        Batch(String namespace, List<String> pods, Instant start, Instant end) {
            this.namespace = namespace;
            this.pods = pods;
            this.start = start;
            this.end = end;
        }

        /** A container that restarted has a series for each run, and each counts as a pod of its own. */
        void addUsage(UsageHistory history, Predicate<String> sized) {
            range(cpu(config.resolution()), config.resolution(), sized, (container, series) -> {
                String run = runOf(series);
                series.samples()
                        .forEach(sample ->
                                history.add(sample.time(), run, container, (long) (sample.value() * 1000), -1));
            });
            range(usage.memoryMetric() + matchers(), config.resolution(), sized, (container, series) -> {
                String run = runOf(series);
                series.samples()
                        .forEach(sample -> history.add(sample.time(), run, container, -1, (long) sample.value()));
            });
        }

        /** Each container counts once, however many series it has. */
        void addDemand(Map<String, Totals> demand) {
            Map<List<String>, Totals> byContainer = new HashMap<>();
            range(
                    cpu(DEMAND_STEP),
                    DEMAND_STEP,
                    _ -> true,
                    (container, series) -> byContainer
                            .computeIfAbsent(
                                    List.of(container, label(series, usage.podLabel())),
                                    _ -> new Totals(start, end, DEMAND_STEP))
                            .raiseTo(series));
            byContainer.forEach((key, cores) -> Stream.of("", key.getFirst())
                    .map(demand::get)
                    .filter(Objects::nonNull)
                    .forEach(total -> total.add(cores)));
        }

        private void range(
                String query, Duration step, Predicate<String> wanted, BiConsumer<String, TimeSeries> byContainer) {
            prometheus.range(query, start, end, step, series -> {
                String container = label(series, usage.containerLabel());
                if (namespace.equals(label(series, usage.namespaceLabel()))
                        && pods.contains(label(series, usage.podLabel()))
                        && !container.isEmpty()
                        && !container.equals("POD")
                        && wanted.test(container)) {
                    byContainer.accept(container, series);
                }
            });
        }

        private String cpu(Duration window) {
            return "rate(" + usage.cpuMetric() + matchers() + "[" + window.toSeconds() + "s])";
        }

        private String matchers() {
            return "{" + (usage.job().isEmpty() ? "" : PromQl.equal("job", usage.job()) + ",")
                    + PromQl.equal(usage.namespaceLabel(), namespace) + "," + usage.podLabel() + "=~"
                    + PromQl.quote(pods.stream().map(PromQl::literal).collect(Collectors.joining("|"))) + ","
                    + usage.containerLabel() + "!=\"POD\"," + usage.containerLabel() + "!=\"\"}";
        }
    }

    private Set<String> podNames(Vpa vpa, Selector selector, List<Pod> current, Instant now) {
        String namespace = vpa.key().namespace();
        Set<String> pods = new TreeSet<>(formerPods(namespace, selector, now));
        // A CronJob's labels need not be its own. Its pods' names begin with its name, or with as much as fits.
        String prefix = Ascii.truncate(vpa.target().key().name() + "-", LONGEST_PREFIX, "");
        pods.removeIf(name -> vpa.target().kind().equals(WorkloadKind.CRON_JOB.kind()) && !name.startsWith(prefix));
        pods.removeIf(name -> view.pods().get(new Key(namespace, name)).isPresent());
        current.forEach(pod -> pods.add(pod.key().name()));
        return pods;
    }

    private List<String> formerPods(String namespace, Selector selector, Instant now) {
        // Prometheus spells app.kubernetes.io/name as app_kubernetes_io_name.
        Selector spelled = new Selector(selector.requirements().stream()
                .map(it -> new Selector.Requirement(
                        config.labels().prefix() + it.key().replaceAll("\\W", "_"), it.operator(), it.values()))
                .toList());
        ListMultimap<Map<String, String>, String> known = podsByLabels.getIfPresent(namespace);
        if (known == null) {
            known = readLabels(namespace, now);
            podsByLabels.put(namespace, known);
        }
        return List.copyOf(Multimaps.filterKeys(known, spelled::matches).values());
    }

    private ListMultimap<Map<String, String>, String> readLabels(String namespace, Instant now) {
        PrometheusHistory.LabelSeries labels = config.labels();
        ListMultimap<Map<String, String>, String> pods = ArrayListMultimap.create();
        prometheus.query(labelQuery(namespace), now, series -> {
            if (namespace.equals(label(series, labels.namespaceLabel()))
                    && series.labels().containsKey(labels.podLabel())) {
                pods.put(
                        Map.copyOf(Maps.filterKeys(
                                series.labels(),
                                name -> name.startsWith(labels.prefix()) && !name.equals(labels.podLabel()))),
                        label(series, labels.podLabel()));
            }
        });
        return pods;
    }

    /** Upstream's users often end the selector with a range of their own, which ours replaces. */
    private String labelQuery(String namespace) {
        String selector = config.labels().selector().strip().replaceFirst("\\[\\w+]$", "");
        String inNamespace = PromQl.equal(config.labels().namespaceLabel(), namespace);
        int brace = selector.indexOf('{');
        String narrowed = brace < 0
                ? selector + "{" + inNamespace + "}"
                : selector.substring(0, brace + 1) + inNamespace + "," + selector.substring(brace + 1);
        return "last_over_time(" + narrowed + "[" + config.length().toSeconds() + "s])";
    }

    private static DemandHistory demandOf(Totals cores) {
        DemandHistory history = new DemandHistory();
        cores.samples()
                .forEach(sample ->
                        history.add(sample.time(), Math.max(0, Math.round(sample.value() * 1000)), DEMAND_STEP));
        return history;
    }

    private static String runOf(TimeSeries series) {
        return Long.toHexString(Hashing.murmur3_128()
                .hashUnencodedChars(new TreeMap<>(series.labels()).toString())
                .asLong());
    }

    private static String label(TimeSeries series, String name) {
        return series.labels().getOrDefault(name, "");
    }
}
