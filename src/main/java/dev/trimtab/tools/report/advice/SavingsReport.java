package dev.trimtab.tools.report.advice;

import com.google.common.collect.Maps;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result, as {@code -o json} has it. Money is for a month.
 *
 * @param nodes null where they could not be read. The cost is then that of the workloads
 * @param missing a sentence for each thing that could not be read or done
 */
@RegisterForReflection
public record SavingsReport(
        String time,
        Stages<Double> monthlyCost,
        @Nullable Stages<Integer> nodes,
        boolean pricesEstimated,
        List<Risk> risks,
        List<WorkloadRow> workloads,
        List<RemainingNode> remainingNodes,
        List<String> missing) {
    private static final int HOURS_IN_A_MONTH = 730;

    /** {@code after} is after right-sizing and also choosing the cheapest nodes. */
    @RegisterForReflection
    public record Stages<T>(T now, T rightSized, T after) {}

    /** The worst first. */
    @RegisterForReflection
    public enum RiskKind {
        OUT_OF_MEMORY,
        THROTTLED,
        REQUEST_BELOW_USE,
        NO_REQUEST,
        AT_MAXIMUM
    }

    /** The container is empty where the risk is the whole workload's. */
    @RegisterForReflection
    public record Risk(RiskKind risk, String namespace, String kind, String name, String container, String message) {}

    /**
     * One workload.
     *
     * @param history where it came from
     * @param sizedBy empty, or the autoscaler because of which its CPU follows total demand
     * @param patch a kubectl command; empty where there is nothing that one could change
     */
    @RegisterForReflection
    public record WorkloadRow(
            String namespace,
            String kind,
            String name,
            int pods,
            int podsAfter,
            double monthlyCost,
            double monthlySaving,
            String history,
            String sizedBy,
            List<ContainerRow> containers,
            String patch) {}

    /** Amounts are quantities by resource. The use is a pod's mean CPU and peak memory. */
    @RegisterForReflection
    public record ContainerRow(
            String name,
            Map<String, String> requests,
            Map<String, String> use,
            Map<String, String> recommended,
            double historyHours,
            boolean tooShortToShrink) {}

    @RegisterForReflection
    public record RemainingNode(String name, String group, boolean isNew, double monthlyCost, String keptBy) {}

    /** To the cent. */
    public static double monthly(double perHour) {
        return Math.round(perHour * HOURS_IN_A_MONTH * 100) / 100.0;
    }

    static Map<String, String> amounts(Resources resources) {
        return Maps.toMap(
                ContainerPolicy.RESOURCES.stream().filter(resources::has).iterator(),
                name -> resources.orZero(name).toString());
    }
}
