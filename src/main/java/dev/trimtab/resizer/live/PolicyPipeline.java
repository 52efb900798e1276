package dev.trimtab.resizer.live;

import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Node;
import dev.trimtab.model.Workload;
import dev.trimtab.pipeline.Pipeline;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.reporting.Journal;
import dev.trimtab.resizer.OwnDeployment;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks a ResizePolicy when the node count, the policy or its target's template changes. */
public final class PolicyPipeline {
    /** Each write restarts the add-on, so nodes that join together should be counted together. */
    static final Duration QUIET = Duration.ofSeconds(1);

    static final Duration LONGEST_BURST = Duration.ofSeconds(15);

    private final ClusterView view;
    private final Informer<Policy> policies;
    private final Informer<Node> nodes;
    private final List<Informer<Workload>> workloads;

    /** Starts the watches, so that a standby has them ready. */
    public PolicyPipeline(Cluster cluster) {
        view = cluster.view();
        policies = cluster.watch(Query.all(Kind.RESIZE_POLICY), Policy::read);
        nodes = cluster.nodes();
        workloads = Policy.TARGETS.stream().map(cluster::workloads).toList();
    }

    public Informer<?> policies() {
        return policies;
    }

    public void start(
            Pipelines pipelines,
            OwnDeployment own,
            Coordination coordination,
            Writes writes,
            Journal journal,
            MeterRegistry metrics) {
        PolicyPass pass = new PolicyPass(policies, view, own, coordination, writes, journal, metrics);
        Pipeline<Key> pipeline = pipelines
                .<Key>of(Scaler.RESIZER, "ResizePolicy controller")
                .needs(List.of(policies, nodes))
                .needs(workloads)
                .debounce(QUIET, LONGEST_BURST)
                .concurrencyPerNamespace(4, Key::namespace)
                .start(pass);
        nodes.listen(change -> {
            if (change.before() == null || change.after() == null) {
                policies.table().keys().forEach(pipeline::trigger);
            }
        });
        policies.listen(change -> {
            if (differs(change, Policy::sizing)) {
                pipeline.trigger(change.key());
                Stream.concat(Stream.ofNullable(change.before()), Stream.ofNullable(change.after()))
                        .forEach(policy ->
                                pass.targeting(policy.sizing().target()).forEach(pipeline::trigger));
            }
        });
        workloads.forEach(informer -> informer.listen(change -> {
            if (differs(change, workload -> workload.template().spec())) {
                pass.targeting(change.latest().ref()).forEach(pipeline::trigger);
            }
        }));
        policies.table().keys().forEach(pipeline::trigger);
    }

    private static <T> boolean differs(Change<T> change, Function<T, Object> part) {
        T before = change.before();
        T after = change.after();
        return before == null || after == null || !part.apply(before).equals(part.apply(after));
    }
}
