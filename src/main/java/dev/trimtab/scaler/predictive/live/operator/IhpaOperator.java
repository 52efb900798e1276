package dev.trimtab.scaler.predictive.live.operator;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.context.Platform;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import io.javaoperatorsdk.operator.Operator;
import io.quarkus.arc.Arc;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

/** Runs the operator SDK with its three reconcilers, and wakes them when a child changes. */
public final class IhpaOperator {
    private final ChildReconciler.Leader leader;
    private final ChildReconciler<?> ihpas = bean(IhpaReconciler.class);
    private final Map<Informer<?>, ChildReconciler<?>> byOwners;

    public IhpaOperator(ChildReconciler.Leader leader) {
        this.leader = leader;
        ForecastRequests requests = leader.requests();
        byOwners = Map.of(
                requests.ihpas(),
                ihpas,
                requests.fittingJobs(),
                bean(FittingJobReconciler.class),
                requests.estimators(),
                bean(EstimatorReconciler.class));
        leader.children()
                .changes()
                .listen(child -> Stream.concat(Stream.of(child.ref()), Stream.ofNullable(child.owner()))
                        .forEach(this::wake));
        leader.context().pauses().onChange(() -> leader.hpas().outdated().forEach(ihpas::wake));
    }

    public void start() {
        Platform platform = leader.context().platform();
        SlimSerialization.warmUp(platform.client());
        SdkTimer.letSleep(platform.operator());
        platform.operator().start();
        // Only now: a start that fails drops the work under way, and the SDK never takes those objects up again.
        byOwners.forEach((owners, reconciler) -> {
            reconciler.attach(leader);
            owners.table().keys().forEach(reconciler::wake);
        });
    }

    public void wakeIhpa(Key key) {
        ihpas.wake(key);
    }

    public void detach() {
        byOwners.values().forEach(reconciler -> reconciler.attach(null));
    }

    public void releaseHpas() {
        leader.requests().ihpas().all().stream()
                .filter(ihpa -> !ihpa.header().deleting())
                .forEach(ihpa -> IhpaReconciler.release(leader, ihpa));
    }

    private void wake(Ref object) {
        byOwners.forEach((owners, reconciler) -> {
            if (owners.kind().kind().equals(object.kind())) {
                reconciler.wake(object.key());
            }
        });
    }

    private static ChildReconciler<?> bean(Class<? extends ChildReconciler<?>> type) {
        return Arc.container().select(type).get();
    }

    /** The operator SDK's own timer. */
    public static final class SdkTimer {
        private SdkTimer() {}

        /**
         * Its pool has no core thread, and the thread of such a pool wakes every 10 ms for as long as a task is scheduled,
         * which is always. In a quiet cluster that would be a tenth of all our CPU.
         */
        public static void letSleep(Operator operator) {
            if (operator.getConfigurationService().getExecutorServiceManager().scheduledExecutorService()
                    instanceof ThreadPoolExecutor pool) {
                pool.setCorePoolSize(1);
            }
        }
    }
}
