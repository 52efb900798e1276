package dev.trimtab.scaler.resizer;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.scaler.resizer.live.ClusterSize;
import dev.trimtab.scaler.resizer.live.PolicyPass;
import dev.trimtab.scaler.resizer.sizing.OwnDeployment;
import dev.trimtab.scaler.resizer.spec.DeclaredPolicy;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.stream.Stream;

/** Checks a ResizePolicy when the node count, the policy or its target's template changes. */
public final class ResizerController implements ScalerController {
    private final ScalerContext context;
    private final Informer<DeclaredPolicy> policies;
    private final Informer<Node> nodes;
    private final List<Informer<Workload>> workloads;

    public ResizerController(ScalerContext context) {
        this.context = context;
        this.policies = context.cluster().watch(Query.all(Kind.RESIZE_POLICY), DeclaredPolicy::read);
        this.nodes = context.cluster().nodes();
        this.workloads = DeclaredPolicy.TARGETS.stream()
                .map(context.cluster()::workloads)
                .toList();
    }

    @Override
    public void lead() {
        Pipelines pipelines = context.pipelines();
        PolicyPass pass = new PolicyPass(
                policies,
                context.cluster().view(),
                new OwnDeployment(context.config().namespace(), context.podName()),
                context.coordination(),
                context.writes(),
                context.journal(),
                context.metrics());
        context.warnOfUnreadable(Scaler.RESIZER, policies);

        Pipelines.merge(
                        nodes.changes()
                                .filter(Change::addsOrRemoves)
                                .onItem()
                                .transformToIterable(_ -> policies.table().keys()),
                        edits(pass),
                        templateChanges(pass),
                        policies.present())
                .plug(pipelines.debounce(ClusterSize.PACE))
                .plug(pipelines
                        .passes(Scaler.RESIZER, "ResizePolicy controller")
                        .needing(policies, nodes, Source.all(workloads))
                        .perNamespace(4, Key::namespace, pass))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
    }

    /** The policy that changed, and those that share or shared its target. */
    private Multi<Key> edits(PolicyPass pass) {
        return policies.changes()
                .filter(change -> change.alters(DeclaredPolicy::sizing))
                .onItem()
                .transformToIterable(change -> Stream.concat(
                                Stream.of(change.key()),
                                change.versions()
                                        .flatMap(policy ->
                                                pass.targeting(policy.sizing().target()).stream()))
                        .toList());
    }

    private Multi<Key> templateChanges(PolicyPass pass) {
        return Broadcast.merged(workloads.stream()
                .map(informer -> informer.changes()
                        .filter(change ->
                                change.alters(workload -> workload.template().spec()))
                        .onItem()
                        .transformToIterable(
                                change -> pass.targeting(change.latest().ref())))
                .toList());
    }
}
