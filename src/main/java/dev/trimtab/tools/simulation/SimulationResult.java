package dev.trimtab.tools.simulation;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;

/**
 * What one variant came to, without its warm-up. Hours of workloads and pods are summed over them.
 *
 * @param cpuSlackCoreHours requested and not used
 * @param underProvisionedHours while CPU demand was above what a workload's Ready pods request
 * @param pendingPodHours while pods had no node
 * @param warnings by scaler and reason, the first message of each kind
 */
@RegisterForReflection
public record SimulationResult(
        String name,
        boolean coordinated,
        double nodeHours,
        double cost,
        int peakNodes,
        double replicaHours,
        double cpuSlackCoreHours,
        double memorySlackGibHours,
        double underProvisionedHours,
        double pendingPodHours,
        int evictions,
        int oomKills,
        List<WorkloadOutcome> workloads,
        Map<String, String> warnings,
        @JsonIgnore List<Point> nodes) {
    /** The size is that of its newest pod at the end. */
    @RegisterForReflection
    public record WorkloadOutcome(
            String workload,
            double replicaHours,
            int fewestReplicas,
            int mostReplicas,
            int finalReplicas,
            String finalSize,
            double underProvisionedHours,
            @JsonIgnore List<Point> replicas,
            @JsonIgnore List<Point> demand,
            @JsonIgnore List<Point> serving) {}

    /** The mean over a slice of the run, for charts. */
    public record Point(double hour, double value) {}
}
