package dev.trimtab.tools.report.advice;

import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.tools.report.read.WorkloadHistory;
import java.util.List;

/**
 * What one workload should run with.
 *
 * @param sized its sample pod's spec at the new size
 * @param podsAfter its pods at the new size, and as many as its autoscaler would then want
 */
public record WorkloadAdvice(
        WorkloadHistory history,
        PodSpec sized,
        List<Pod> podsAfter,
        SavingsReport.WorkloadRow row,
        List<SavingsReport.Risk> risks) {}
