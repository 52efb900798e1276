package dev.trimtab.tools.migration;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** Finds the objects and programs that would work against each other. */
final class Conflicts {
    private final ImmutableListMultimap<Ref.Id, Scalers.Replicas> replicas;
    private final ImmutableListMultimap<Ref.Id, Vpa> sizes;
    private final List<Invocation> invocations;
    private final Inventory inventory;

    Conflicts(Scalers scalers, List<Invocation> invocations, Inventory inventory) {
        this.replicas = Multimaps.index(
                scalers.replicas(), scaler -> scaler.autoscaler().target().id());
        this.sizes = Multimaps.index(
                scalers.vpas().stream().filter(Vpa::touchesPods).toList(),
                vpa -> vpa.target().id());
        this.invocations = invocations;
        this.inventory = inventory;
    }

    Stream<String> all() {
        return Stream.of(
                        shared(replicas, Scalers.Replicas::scaler, "set the replicas of"),
                        shared(sizes, vpa -> vpa.ref().id(), "size the pods of"),
                        replicas.values().stream().flatMap(this::replicasAndSize),
                        invocations.stream().flatMap(this::nannyAndVpa),
                        inventory.externalMetricsHolder().stream()
                                .map(service -> "Service " + service
                                        + " holds the external metrics API. Trimtab leaves it there, and an "
                                        + PredictiveKinds.IHPA.kind()
                                        + "'s forecasts reach its HPA through minReplicas."))
                .flatMap(Function.identity())
                .distinct();
    }

    private static <T> Stream<String> shared(
            ImmutableListMultimap<Ref.Id, T> byTarget, Function<T, Ref.Id> name, String verb) {
        return byTarget.asMap().entrySet().stream()
                .filter(target -> target.getValue().size() > 1)
                .map(target -> "%s each %s %s. Keep one."
                        .formatted(
                                target.getValue().stream()
                                        .map(name)
                                        .map(Ref.Id::toString)
                                        .collect(Collectors.joining(" and ")),
                                verb,
                                target.getKey()));
    }

    private Stream<String> replicasAndSize(Scalers.Replicas scaler) {
        Ref.Id target = scaler.autoscaler().target().id();
        List<String> found = new ArrayList<>();
        for (Vpa vpa : sizes.get(target)) {
            for (Metric metric : scaler.autoscaler().metrics()) {
                if (metric instanceof Metric.OfResource used && controls(vpa, used.container(), used.resource())) {
                    found.add("%s and %s both act on the %s of %s. %s"
                            .formatted(
                                    scaler.scaler(),
                                    vpa.ref(),
                                    used.resource(),
                                    target,
                                    !used.target().isUtilization()
                                            ? "The target is an absolute value, so requests will settle near it."
                                            : used.resource().equals(Resources.CPU)
                                                    ? "Trimtab sizes the request from the workload's total demand, not from each pod's usage."
                                                    : "Trimtab holds the request, except after an OOM kill."));
                }
            }
        }
        return found.stream();
    }

    private Stream<String> nannyAndVpa(Invocation invocation) {
        CommandSpec values = invocation.values();
        if (invocation.installed().program() != UpstreamProgram.NANNY || values == null) {
            return Stream.empty();
        }
        Function<String, String> text = flag -> values.findOption(flag).getValue();
        Ref.Id target = new Ref.Id(
                WorkloadKind.DEPLOYMENT.kind(), new Key(text.apply("--namespace"), text.apply("--deployment")));
        String container = text.apply("--container");
        return sizes.get(target).stream()
                .filter(vpa ->
                        ContainerPolicy.RESOURCES.stream().anyMatch(resource -> controls(vpa, container, resource)))
                .map(vpa ->
                        "%s and %s both size container %s of %s. Set the container's mode to Off in the VPA, or remove the nanny."
                                .formatted(invocation.installed(), vpa.ref(), container, target));
    }

    /** An empty name stands for any container. */
    private static boolean controls(Vpa vpa, String container, String resource) {
        return vpa.resources().of(container).controls(resource)
                || (container.isEmpty()
                        && vpa.resources().byContainer().values().stream()
                                .anyMatch(policy -> policy.controls(resource)));
    }
}
