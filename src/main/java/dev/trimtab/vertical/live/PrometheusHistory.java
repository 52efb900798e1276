package dev.trimtab.vertical.live;

import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import dev.trimtab.actuation.Writes;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.Decision;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.model.Selector;
import dev.trimtab.model.WorkloadKind;
import dev.trimtab.prometheus.PromQl;
import dev.trimtab.prometheus.Prometheus;
import dev.trimtab.prometheus.QueryFailure;
import dev.trimtab.prometheus.TimeSeries;
import dev.trimtab.vertical.policy.VerticalReason;
import dev.trimtab.vertical.policy.Vpa;
import dev.trimtab.vertical.recommender.Advisor;
import dev.trimtab.vertical.recommender.History;
import dev.trimtab.vertical.target.Resolution;
import dev.trimtab.vertical.target.Targets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code --storage=prometheus}: reads each VPA's past from cAdvisor's series, once, and saves nothing. */
public final class PrometheusHistory implements HistoryStore {
    private static final int PODS_IN_A_QUERY = 40;
    private static final int LONGEST_PREFIX = 52;
    private static final Duration BEFORE_ANOTHER_TRY = Duration.ofMinutes(1);

    /** The labels by which the usage series name a container. */
    public record UsageSeries(
            String cpuMetric,
            String memoryMetric,
            String job,
            String namespaceLabel,
            String podLabel,
            String containerLabel) {}

    /** The series that carry the labels of pods, also of those that have gone. */
    public record LabelSeries(String selector, String prefix, String namespaceLabel, String podLabel) {}

    public record Config(
            Prometheus.Config server, Duration length, Duration resolution, UsageSeries usage, LabelSeries labels) {}

    private record Outage(Instant time, String problem) {}

    private final Config config;
    private final Prometheus prometheus;
    private final ClusterView view;
    private final Targets targets;
    private final Set<Key> loaded = ConcurrentHashMap.newKeySet();
    private final Cache<String, List<TimeSeries>> labelsByNamespace = CacheBuilder.newBuilder()
            .maximumSize(16)
            .softValues()
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();
    /** Shared, so that a Prometheus that is down is asked once a minute and not once for each VPA. */
    private volatile @Nullable Outage failure;

    PrometheusHistory(Config config, ClusterView view, Targets targets) {
        this.config = config;
        this.prometheus = new Prometheus(config.server());
        this.view = view;
        this.targets = targets;
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public Optional<Decision> load(Vpa vpa, Advisor advisor, Instant now) {
        if (loaded.contains(vpa.key()) || !(targets.resolve(vpa) instanceof Resolution.Found(Selector selector))) {
            return Optional.empty();
        }
        Outage last = failure;
        if (last == null || !last.time().plus(BEFORE_ANOTHER_TRY).isAfter(now)) {
            try {
                read(vpa, selector, advisor.history(), now);
                loaded.add(vpa.key());
                advisor.incomplete(false);
                return Optional.empty();
            } catch (QueryFailure e) {
                last = new Outage(now, e.getMessage());
                failure = last;
            }
        }
        advisor.incomplete(true);
        return Optional.of(vpa.decision(
                        now,
                        VpaPasses.HISTORY,
                        Action.HOLD,
                        VerticalReason.HISTORY_INCOMPLETE,
                        "No target falls until the history has been read: " + last.problem())
                .until(last.time().plus(BEFORE_ANOTHER_TRY))
                .asWarning());
    }

    @Override
    public Optional<String> save(Vpa vpa, Advisor advisor, Writes writes, Instant now) {
        return Optional.empty();
    }

    @Override
    public void forget(Key vpa) {
        loaded.remove(vpa);
    }

    /** Reads everything before it adds anything, so that a second try counts nothing twice. */
    private void read(Vpa vpa, Selector selector, History history, Instant now) {
        String namespace = vpa.key().namespace();
        List<Pod> current = view.podsMatching(namespace, selector).stream()
                .filter(targets.ownedBy(vpa.target(), selector))
                .toList();
        Set<String> pods = new TreeSet<>(formerPods(namespace, selector, now));
        // A CronJob's labels need not be its own. Its pods' names begin with its name, or with as much as fits.
        String prefix = Ascii.truncate(vpa.target().key().name() + "-", LONGEST_PREFIX, "");
        pods.removeIf(name -> vpa.target().kind().equals(WorkloadKind.CRON_JOB.kind()) && !name.startsWith(prefix));
        pods.removeIf(name -> view.pods().get(new Key(namespace, name)).isPresent());
        current.forEach(pod -> pods.add(pod.key().name()));
        List<TimeSeries> cpu = new ArrayList<>();
        List<TimeSeries> memory = new ArrayList<>();
        UsageSeries usage = config.usage();
        for (List<String> some : Iterables.partition(pods, PODS_IN_A_QUERY)) {
            String matchers = matchers(namespace, some);
            cpu.addAll(range(
                    "rate(" + usage.cpuMetric() + matchers + "["
                            + config.resolution().toSeconds() + "s])",
                    namespace,
                    some,
                    now));
            memory.addAll(range(usage.memoryMetric() + matchers, namespace, some, now));
        }
        Predicate<String> sized = name -> !name.isEmpty()
                && !name.equals("POD")
                && current.stream()
                        .flatMap(pod -> pod.spec().initContainers().stream())
                        .noneMatch(init -> init.name().equals(name));
        add(
                cpu,
                sized,
                (series, container, sample) ->
                        history.add(sample.time(), series, container, (long) (sample.value() * 1000), -1));
        add(
                memory,
                sized,
                (series, container, sample) ->
                        history.add(sample.time(), series, container, -1, (long) sample.value()));
    }

    private interface Sink {
        void add(String series, String container, TimeSeries.Sample sample);
    }

    /** A container that restarted has a series for each run, and each counts as a pod of its own. */
    private void add(List<TimeSeries> all, Predicate<String> sized, Sink sink) {
        for (int index = 0; index < all.size(); index++) {
            String series = "series " + index;
            String container =
                    all.get(index).labels().getOrDefault(config.usage().containerLabel(), "");
            if (sized.test(container)) {
                all.get(index).samples().forEach(sample -> sink.add(series, container, sample));
            }
        }
    }

    private List<TimeSeries> range(String query, String namespace, List<String> pods, Instant now) {
        return prometheus.range(query, now.minus(config.length()), now, config.resolution()).series().stream()
                .filter(series ->
                        namespace.equals(series.labels().get(config.usage().namespaceLabel()))
                                && pods.contains(series.labels()
                                        .getOrDefault(config.usage().podLabel(), "")))
                .toList();
    }

    private String matchers(String namespace, List<String> pods) {
        UsageSeries usage = config.usage();
        return "{" + (usage.job().isEmpty() ? "" : PromQl.equal("job", usage.job()) + ",")
                + PromQl.equal(usage.namespaceLabel(), namespace) + ","
                + usage.podLabel() + "=~"
                + PromQl.quote(pods.stream().map(PromQl::literal).collect(Collectors.joining("|"))) + ","
                + usage.containerLabel() + "!=\"POD\"," + usage.containerLabel() + "!=\"\"}";
    }

    private List<String> formerPods(String namespace, Selector selector, Instant now) {
        LabelSeries labels = config.labels();
        // Prometheus spells app.kubernetes.io/name as app_kubernetes_io_name.
        Selector spelled = new Selector(selector.requirements().stream()
                .map(it -> new Selector.Requirement(
                        labels.prefix() + it.key().replaceAll("\\W", "_"), it.operator(), it.values()))
                .toList());
        return labelsByNamespace
                .asMap()
                .computeIfAbsent(
                        namespace,
                        _ -> prometheus.query(labelQuery(namespace), now).series())
                .stream()
                .map(TimeSeries::labels)
                .filter(found -> namespace.equals(found.get(labels.namespaceLabel())) && spelled.matches(found))
                .flatMap(found -> Stream.ofNullable(found.get(labels.podLabel())))
                .toList();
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
}
