package dev.trimtab.scaler.nodes.live;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.DeviceWatch;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.StorageWatch;
import dev.trimtab.platform.incumbent.Incumbents;
import dev.trimtab.scaler.nodes.health.Interruptions;
import dev.trimtab.scaler.nodes.scaleup.Expander;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the node scaler watches, and which changes are worth a pass before the next scan. */
public final class NodeWatches implements Source {
    private final Cluster cluster;
    private final NodesLiveConfig config;
    private final StorageWatch storage;
    private final Incumbents upstream;
    private final String namespace;
    private final @Nullable Informer<Priorities> priorities;
    private final Optional<BufferWatch> buffers;
    private final Source all;

    /** A standby starts these too, so that it can act as soon as it leads. */
    public NodeWatches(Cluster cluster, NodesLiveConfig config, String namespace, Incumbents upstream) {
        this.cluster = cluster;
        this.config = config;
        storage = cluster.shared(StorageWatch.class, StorageWatch::new);
        this.upstream = upstream;
        this.namespace = namespace;
        priorities = config.scaler().up().expanders().contains(Expander.PRIORITY)
                ? cluster.watch(
                        Query.named(Kind.CONFIG_MAP, Key.clusterWide(Priorities.CONFIG_MAP)), PriorityConfigMap::read)
                : null;
        List<Source> sources = new ArrayList<>(
                List.of(cluster.nodes(), cluster.pods(), cluster.budgets(), cluster.namespaces(), storage, upstream));
        sources.addAll(cluster.allWorkloads());
        sources.add(cluster.namespaceLimitsIfAllowed());
        sources.add(cluster.shared(DeviceWatch.class, DeviceWatch::new));
        buffers = Optional.of(cluster)
                .filter(_ -> config.scaler().buffers().enabled())
                .map(BufferWatch::new);
        buffers.ifPresent(sources::add);
        Optional.ofNullable(priorities).ifPresent(sources::add);
        all = Source.all(sources);
    }

    @Override
    public Optional<String> waitingFor() {
        return all.waitingFor();
    }

    public Cluster cluster() {
        return cluster;
    }

    Optional<BufferWatch> buffers() {
        return buffers;
    }

    public Storage storage() {
        return storage.storage();
    }

    /** Those of our own namespace, or else those that lie where Cluster Autoscaler was installed. */
    public Priorities priorities() {
        if (priorities == null) {
            return Priorities.ABSENT;
        }
        return priorities
                .get(new Key(namespace, Priorities.CONFIG_MAP))
                .or(() -> priorities.table().keys().stream()
                        .sorted(Comparator.comparing(
                                        (Key key) -> !key.namespace().equals("kube-system"))
                                .thenComparing(Comparator.naturalOrder()))
                        .filter(key ->
                                upstream.credible(UpstreamProgram.CLUSTER_AUTOSCALER, Kind.CONFIG_MAP.ref(key, "")))
                        .findFirst()
                        .flatMap(priorities::get))
                .orElse(Priorities.ABSENT);
    }

    /** Why we must leave the nodes to Cluster Autoscaler, if we must. */
    public Optional<String> rival() {
        return upstream.of(Scaler.NODES);
    }

    /** Pods that come, run and go in the ordinary way are not among these. */
    public Multi<Change<Pod>> newlyWaitingPods() {
        return cluster.pods()
                .changes()
                .filter(change -> config.frequentLoops() && waits(change.after()) && !waits(change.before()));
    }

    /** Nodes that have come or gone, or now have another machine behind them. */
    public Multi<Change<Node>> membership() {
        return cluster.nodes().changes().filter(change -> change.alters(Node::providerId));
    }

    public Multi<Change<Node>> readiness() {
        return cluster.nodes()
                .changes()
                .filter(change -> change.alters(node -> node.has("Ready") && !Interruptions.tainted(node)));
    }

    private boolean waits(@Nullable Pod pod) {
        return pod != null && config.scaler().up().mayWaitForNode(pod);
    }
}
