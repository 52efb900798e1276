package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a set of pods requests and uses, in cores and bytes. Usage is NaN while none of them has a sample. */
final class Load {
    int pods;
    int ready;
    double cpuRequested;
    double memoryRequested;
    double cpuUsed = Double.NaN;
    double memoryUsed = Double.NaN;

    void add(Pod pod, Resources requests, @Nullable PodUsage usage) {
        pods++;
        ready += pod.ready() ? 1 : 0;
        cpuRequested += requests.cpuMillis() / 1000.0;
        memoryRequested += requests.memoryBytes();
        for (PodUsage.ContainerUsage container :
                usage == null ? List.<PodUsage.ContainerUsage>of() : usage.containers()) {
            cpuUsed = plus(cpuUsed, container.cpuMillis() / 1000.0);
            memoryUsed = plus(memoryUsed, (double) container.memoryBytes());
        }
    }

    private static double plus(double sum, double measured) {
        if (measured < 0) {
            return sum;
        }
        return Double.isNaN(sum) ? measured : sum + measured;
    }
}
