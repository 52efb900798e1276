package dev.trimtab.nodes.live;

import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.ForeignLease;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Source;
import dev.trimtab.model.Key;
import dev.trimtab.model.Node;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.fit.storage.Storage;
import dev.trimtab.nodes.up.Expander;
import dev.trimtab.nodes.up.Priorities;
import io.smallrye.mutiny.Multi;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the node scaler watches, and which changes are worth a pass before the next scan. */
public final class NodeWatches implements Source {
    private final Cluster cluster;
    private final LiveConfig config;
    private final StorageWatch storage;
    private final ForeignLease upstream;
    private final Key priorityKey;
    private final @Nullable Informer<Priorities> priorities;
    private final Source all;

    /** A standby starts these too, so that it can act as soon as it leads. */
    public NodeWatches(Cluster cluster, LiveConfig config, String namespace, InstantSource clock) {
        this.cluster = cluster;
        this.config = config;
        storage = cluster.shared(StorageWatch.class, StorageWatch::new);
        upstream = new ForeignLease(cluster, new Key(namespace, "cluster-autoscaler"), clock);
        priorityKey = new Key(namespace, Priorities.CONFIG_MAP);
        priorities = config.scaler().up().expanders().contains(Expander.PRIORITY)
                ? cluster.watch(Query.named(Kind.CONFIG_MAP, priorityKey), PriorityConfigMap::read)
                : null;
        List<Source> sources = new ArrayList<>(
                List.of(cluster.nodes(), cluster.pods(), cluster.budgets(), cluster.namespaces(), storage, upstream));
        sources.addAll(cluster.allWorkloads());
        Optional.ofNullable(priorities).ifPresent(sources::add);
        all = Source.all(sources);
    }

    @Override
    public Optional<String> waitingFor() {
        return all.waitingFor();
    }

    Cluster cluster() {
        return cluster;
    }

    Storage storage() {
        return storage.storage();
    }

    Priorities priorities() {
        return priorities == null
                ? Priorities.ABSENT
                : priorities.get(priorityKey).orElse(Priorities.ABSENT);
    }

    /** Why we must leave the nodes to Cluster Autoscaler, if we must. */
    Optional<String> rival() {
        return upstream.live() ? Optional.of(upstream.describe()) : Optional.empty();
    }

    /** Pods that come, run and go in the ordinary way are not among these. */
    Multi<Change<Pod>> newlyWaitingPods() {
        return cluster.pods()
                .changes()
                .filter(change -> config.frequentLoops() && waits(change.after()) && !waits(change.before()));
    }

    /** Nodes that have come or gone, or now have another machine behind them. */
    Multi<Change<Node>> membership() {
        return cluster.nodes().changes().filter(change -> differ(change, Node::providerId));
    }

    Multi<Change<Node>> readiness() {
        return cluster.nodes().changes().filter(change -> differ(change, node -> node.has("Ready")));
    }

    private boolean waits(@Nullable Pod pod) {
        return pod != null && config.scaler().up().mayWaitForNode(pod);
    }

    private static boolean differ(Change<Node> change, Function<Node, Object> part) {
        Node before = change.before();
        Node after = change.after();
        return before == null || after == null || !part.apply(before).equals(part.apply(after));
    }
}
