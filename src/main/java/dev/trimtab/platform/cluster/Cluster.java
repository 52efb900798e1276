package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.LimitRange;
import dev.trimtab.core.model.Namespace;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDisruptionBudget;
import dev.trimtab.core.model.Quota;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Unreadable;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.NamespaceRules;
import dev.trimtab.platform.cluster.decode.Nodes;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.cluster.decode.Workloads;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** One cluster's informers. A built-in kind is watched once, from the first time that it is asked for. */
public final class Cluster implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Cluster.class);

    private final ApiServer api;
    private final ListWatch.Timing timing;
    private final Discovery discovery;
    private final ClusterView view = new ClusterView();
    private final List<Informer<?>> informers = new CopyOnWriteArrayList<>();
    private final Supplier<Informer<Pod>> pods =
            Suppliers.memoize(() -> builtIn(Kind.POD, Pods::read, view.pods(), view.unreadablePods()));
    private final Supplier<Informer<Node>> nodes = once(Kind.NODE, Nodes::read, view.nodes());
    private final Supplier<Informer<Namespace>> namespaces =
            once(Kind.NAMESPACE, NamespaceRules::namespace, view.namespaces());
    private final Supplier<Informer<PodDisruptionBudget>> budgets =
            once(Kind.BUDGET, NamespaceRules::budget, view.budgets());
    private final Supplier<Informer<LimitRange>> limitRanges =
            once(Kind.LIMIT_RANGE, NamespaceRules::limitRange, view.limitRanges());
    private final Supplier<Informer<Quota>> quotas = once(Kind.QUOTA, NamespaceRules::quota, view.quotas());
    private final Map<WorkloadKind, Informer<Workload>> workloads = new ConcurrentHashMap<>();

    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();

    public Cluster(ApiServer api) {
        this(api, ListWatch.Timing.USUAL);
    }

    Cluster(ApiServer api, ListWatch.Timing timing) {
        this.api = api;
        this.timing = timing;
        this.discovery = new Discovery(api);
    }

    public ApiServer api() {
        return api;
    }

    public Discovery discovery() {
        return discovery;
    }

    /** Holds the kinds that have been asked for below. */
    public ClusterView view() {
        return view;
    }

    public Informer<Pod> pods() {
        return pods.get();
    }

    public Informer<Node> nodes() {
        return nodes.get();
    }

    public Informer<Namespace> namespaces() {
        return namespaces.get();
    }

    public Informer<PodDisruptionBudget> budgets() {
        return budgets.get();
    }

    public Informer<LimitRange> limitRanges() {
        return limitRanges.get();
    }

    public Informer<Quota> quotas() {
        return quotas.get();
    }

    /** For the node scaler, which may run under Cluster Autoscaler's role. That lacks these rights. */
    public Source namespaceLimitsIfAllowed() {
        return Source.all(Stream.of(Map.entry(Kind.LIMIT_RANGE, limitRanges), Map.entry(Kind.QUOTA, quotas))
                .filter(kind -> api.head(Query.all(kind.getKey())).code() != 403)
                .map(kind -> kind.getValue().get())
                .toList());
    }

    /** For explaining a shortage of pods, which no scaler waits for. */
    public void watchQuotasIfAllowed() {
        if (api.head(Query.all(Kind.QUOTA)).ok()) {
            var _ = quotas();
        }
    }

    public Informer<Workload> workloads(WorkloadKind kind) {
        return workloads.computeIfAbsent(
                kind,
                _ -> builtIn(
                        Kind.of(kind), object -> Workloads.read(kind, object), view.workloads(kind), new Table<>()));
    }

    public List<Informer<Workload>> allWorkloads() {
        return Arrays.stream(WorkloadKind.values()).map(this::workloads).toList();
    }

    /** Watches a kind that the view does not hold. Items of a list come without {@code apiVersion} and {@code kind}. */
    public <T> Informer<T> watch(Query query, Function<JsonNode, T> decoder) {
        return watch(query, decoder, new Table<>());
    }

    /** The same, into a table that a policy already reads. */
    public <T> Informer<T> watch(Query query, Function<JsonNode, T> decoder, Table<T> table) {
        return start(query, decoder, table, new Table<>());
    }

    /** The one instance of a set of watches that several scalers read, started when it is first asked for. */
    public <T> T shared(Class<T> type, Function<Cluster, T> start) {
        return type.cast(shared.computeIfAbsent(type, _ -> start.apply(this)));
    }

    /** The first list that is not complete yet, of the kinds that the API server serves. */
    public Optional<String> waitingFor() {
        for (Informer<?> informer : informers) {
            if (!informer.synced() && !informer.absent()) {
                return informer.waitingFor().or(this::waitingFor);
            }
        }
        return Optional.empty();
    }

    /** Whether a kind is watched that the API server does not serve, named as {@link Kind#toString} names it. */
    public boolean misses(String kind) {
        return informers.stream()
                .anyMatch(informer ->
                        informer.absent() && informer.kind().toString().equals(kind));
    }

    /** Why what the informers hold may be out of date, if it may. */
    public Optional<String> staleness() {
        return informers.stream()
                .filter(informer -> informer.loop().stale())
                .flatMap(informer -> informer.staleness().stream())
                .findFirst();
    }

    @Override
    public void close() {
        informers.forEach(informer -> informer.loop().stop());
    }

    private <T> Supplier<Informer<T>> once(Kind kind, Function<JsonNode, T> decoder, Table<T> table) {
        return Suppliers.memoize(() -> builtIn(kind, decoder, table, new Table<>()));
    }

    private <T> Informer<T> builtIn(
            Kind kind, Function<JsonNode, T> decoder, Table<T> table, Table<Unreadable> unreadable) {
        Informer<T> informer = start(Query.all(kind).without(Views.UNREAD), decoder, table, unreadable);
        informer.onUnreadable(
                refusal -> LOG.warnf("%s is left out of the view: %s", refusal.object(), refusal.problem()));
        return informer;
    }

    private <T> Informer<T> start(
            Query query, Function<JsonNode, T> decoder, Table<T> table, Table<Unreadable> unreadable) {
        Informer<T> informer = new Informer<>(api, query, decoder, table, unreadable, timing);
        informers.add(informer);
        informer.loop().start();
        return informer;
    }
}
