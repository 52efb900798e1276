package dev.trimtab.tools.simulation.scenario;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one container of a workload is asked to do. {@code cpu} and {@code memory} are shared by the Ready pods, and
 * each of them uses {@code podCpu} and {@code podMemory} besides.
 *
 * @param startup from a pod's start until it is Ready
 * @param metrics the workload's totals of custom and external metrics, by name
 */
public record ContainerLoad(
        Ref.Id workload,
        String container,
        Duration startup,
        Curve cpu,
        Curve memory,
        Curve podCpu,
        Curve podMemory,
        Map<String, Curve> metrics) {
    static ContainerLoad read(ScenarioField field, ScenarioObjects objects, Curves curves) {
        field.only("workload", "container", "startup", "cpu", "memory", "podCpu", "podMemory", "metrics");
        Workload workload = objects.named(field.at("workload"));
        List<String> names = workload.template().spec().running().stream()
                .map(Container::name)
                .toList();
        String container =
                field.at("container").optional().map(ScenarioField::text).orElse(names.getFirst());
        field.at("container").check(names.contains(container), "must be one of " + String.join(", ", names));
        Map<String, Curve> metrics = new TreeMap<>();
        field.at("metrics").entries().forEach((name, curve) -> metrics.put(name, curves.read(curve)));
        return new ContainerLoad(
                workload.ref().id(),
                container,
                field.at("startup").duration(Duration.ZERO),
                curves.read(field.at("cpu")),
                curves.read(field.at("memory")),
                curves.read(field.at("podCpu")),
                curves.read(field.at("podMemory")),
                metrics);
    }
}
