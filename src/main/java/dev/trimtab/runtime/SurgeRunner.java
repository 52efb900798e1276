package dev.trimtab.runtime;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.coordination.SurgeRules;
import dev.trimtab.core.coordination.Surges;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.StorageWatch;
import dev.trimtab.platform.context.ScalerContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Runs {@link Surges} on the cluster. It does so also without {@code --surge}, for what an earlier process has begun. */
final class SurgeRunner implements Runnable, Surges.Api {
    private final ScalerContext context;
    private final Surges surges;

    SurgeRunner(ScalerContext context) {
        this.context = context;
        this.surges = new Surges(
                context.cluster().view(),
                context.coordination().brakes(),
                context.coordination().outcomes());
    }

    /** A claim that has not been read yet counts as one that a single node can mount. */
    static SurgeRules rules(Cluster cluster, Coordination coordination) {
        StorageWatch storage = cluster.shared(StorageWatch.class, StorageWatch::new);
        return new SurgeRules(
                cluster.view(),
                coordination.replacementSizes(),
                claim -> storage.storage()
                        .claims()
                        .get(claim)
                        .filter(Claim::shared)
                        .isPresent());
    }

    @Override
    public void run() {
        Cluster cluster = context.cluster();
        if (cluster.view().namespacesWithSurge().isEmpty()
                || Source.all(List.of(
                                cluster.pods(),
                                cluster.workloads(WorkloadKind.DEPLOYMENT),
                                cluster.workloads(WorkloadKind.REPLICA_SET)))
                        .waitingFor()
                        .isEmpty()) {
            context.journal().record(surges.advance(this, context.clock().instant()));
        }
    }

    @Override
    public Optional<String> evict(Pod pod, Duration grace) {
        return refusal(context.writes().evict(pod, grace));
    }

    @Override
    public Optional<String> restore(Pod pod, SurgeMark mark) {
        return refusal(context.writes().patch(Kind.POD, pod.key(), Patch.ofSurge(pod, mark.hash(), null)));
    }

    private static Optional<String> refusal(WriteResult result) {
        return result.done() ? Optional.empty() : Optional.of(result.problem());
    }
}
