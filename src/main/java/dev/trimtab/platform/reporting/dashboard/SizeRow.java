package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Resources;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One resource of one container, over a workload's running pods. CPU is in cores and memory in bytes.
 *
 * @param requested the mean of what they really have
 * @param used the mean; null without a sample, as is the highest
 */
@RegisterForReflection
record SizeRow(
        String container,
        String resource,
        double requested,
        @Nullable Double used,
        @Nullable Double highest,
        @Nullable Double recommended) {

    static List<SizeRow> of(List<Pod> pods, ClusterView view, Map<String, Resources> targets) {
        List<Pod> running =
                pods.stream().filter(pod -> pod.bound() && pod.live()).toList();
        return running.stream()
                .flatMap(pod -> pod.spec().running().stream())
                .map(Container::name)
                .distinct()
                .sorted()
                .flatMap(name -> Stream.of(Resources.CPU, Resources.MEMORY)
                        .map(resource -> of(name, resource, running, view, targets.getOrDefault(name, Resources.NONE))))
                .toList();
    }

    private static SizeRow of(String name, String resource, List<Pod> pods, ClusterView view, Resources target) {
        double requested = pods.stream()
                .flatMap(pod -> pod.spec().container(name).map(container -> PodRow.running(pod, container)).stream())
                .mapToDouble(requests -> requests.orZero(resource).value().doubleValue())
                .average()
                .orElse(0);
        DoubleSummaryStatistics used = pods.stream()
                .flatMap(pod -> view.plausibleUsage(pod).stream())
                .flatMap(usage -> usage.containers().stream())
                .filter(sample -> sample.name().equals(name))
                .mapToDouble(sample ->
                        resource.equals(Resources.CPU) ? sample.cpuMillis() / 1000.0 : (double) sample.memoryBytes())
                .filter(amount -> amount >= 0)
                .summaryStatistics();
        boolean sampled = used.getCount() > 0;
        return new SizeRow(
                name,
                resource,
                requested,
                sampled ? used.getAverage() : null,
                sampled ? used.getMax() : null,
                target.has(resource) ? target.orZero(resource).value().doubleValue() : null);
    }
}
