package dev.trimtab.tools.report.advice;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.tools.report.advice.SavingsReport.Risk;
import dev.trimtab.tools.report.advice.SavingsReport.RiskKind;
import dev.trimtab.tools.report.read.ContainerUse;
import dev.trimtab.tools.report.read.RunningWorkload;
import dev.trimtab.tools.report.read.WorkloadHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** What may hurt a workload as it runs now. */
final class Risks {
    /** Of a container's CPU periods. A few are throttled under almost any limit. */
    private static final double MUCH_THROTTLING = 0.1;

    private Risks() {}

    static List<Risk> of(WorkloadHistory history, Set<String> killed, Optional<DeclaredAutoscaler> autoscaler) {
        RunningWorkload workload = history.workload();
        Ref ref = workload.ref();
        List<Risk> risks = new ArrayList<>();
        for (Container container : workload.sample().spec().running()) {
            BiConsumer<RiskKind, String> note = (kind, message) -> risks.add(
                    new Risk(kind, ref.key().namespace(), ref.kind(), ref.key().name(), container.name(), message));
            ContainerUse use = history.use(container.name());
            if (killed.contains(container.name())) {
                note.accept(RiskKind.OUT_OF_MEMORY, "was OOM-killed" + limit(container, Resources.MEMORY));
            }
            if (use.throttled() >= MUCH_THROTTLING) {
                note.accept(
                        RiskKind.THROTTLED,
                        "was throttled in " + Math.round(100 * use.throttled()) + "% of its CPU periods in the last day"
                                + limit(container, Resources.CPU));
            }
            List<String> without = new ArrayList<>();
            for (String resource : ContainerPolicy.RESOURCES) {
                Quantity request = container.requests().orZero(resource);
                Quantity used = use.use().orZero(resource);
                if (request.signum() == 0
                        && !workload.sample().spec().podRequests().has(resource)) {
                    without.add(resource);
                } else if (request.signum() > 0 && used.compareTo(request) > 0) {
                    note.accept(
                            RiskKind.REQUEST_BELOW_USE,
                            "requests " + resource + " " + Resources.readable(resource, request) + ", and uses "
                                    + Resources.readable(resource, used)
                                    + (resource.equals(Resources.CPU) ? " on average" : " at its peak"));
                }
            }
            if (!without.isEmpty()) {
                note.accept(RiskKind.NO_REQUEST, "has no request for " + String.join(" or ", without));
            }
        }
        autoscaler
                .map(DeclaredAutoscaler::replicaTarget)
                .filter(target -> target.maxReplicas() > target.minReplicas()
                        && workload.pods().size() >= target.maxReplicas())
                .ifPresent(target -> risks.add(new Risk(
                        RiskKind.AT_MAXIMUM,
                        ref.key().namespace(),
                        ref.kind(),
                        ref.key().name(),
                        "",
                        "is at the maximum of " + target.maxReplicas() + " replicas that " + target.scaler()
                                + " allows")));
        return risks;
    }

    private static String limit(Container container, String resource) {
        return container.limits().has(resource)
                ? ", and its limit is "
                        + Resources.readable(resource, container.limits().orZero(resource))
                : "";
    }
}
