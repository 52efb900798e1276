package dev.trimtab.tools.report.read;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.vertical.AutomaticVpas;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one row of the report is about: a topmost controller, or a pod that has none.
 *
 * @param pods those that have neither ended nor been told to
 * @param sample the newest of them, or else the one that it would create
 */
public record RunningWorkload(Ref ref, List<Pod> pods, Pod sample) {

    /** Those of a namespace, or of all for an empty one, whose own labels or whose pods' labels match. */
    public static List<RunningWorkload> in(ClusterReading cluster, String namespace, Selector selector) {
        ClusterView view = cluster.view();
        Map<Ref.Id, Ref> refs = new HashMap<>();
        ListMultimap<Ref.Id, Pod> pods = ArrayListMultimap.create();
        Arrays.stream(WorkloadKind.values())
                .flatMap(kind -> view.workloads(kind).all().stream())
                .filter(AutomaticVpas::topmost)
                .forEach(workload -> refs.put(workload.ref().id(), workload.ref()));
        view.pods().all().stream()
                .filter(Pod::live)
                .sorted(Comparator.comparing(Pod::key))
                .forEach(pod -> {
                    Ref ref = of(view, pod);
                    refs.putIfAbsent(ref.id(), ref);
                    pods.put(ref.id(), pod);
                });
        return refs.values().stream()
                .filter(ref -> namespace.isEmpty() || ref.key().namespace().equals(namespace))
                .sorted(Comparator.comparing(Ref::key).thenComparing(Ref::kind))
                .map(ref -> new RunningWorkload(
                        ref, List.copyOf(pods.get(ref.id())), sample(ref, pods.get(ref.id()), cluster)))
                .filter(workload -> selector.matches(workload.sample.labels())
                        || selector.matches(Fields.labels(
                                cluster.manifests().getOrDefault(workload.ref.id(), MissingNode.getInstance()))))
                .toList();
    }

    /** A ReplicaSet is one revision of whatever owns it. */
    static Ref of(ClusterView view, Pod pod) {
        Ref workload = ownerOrSelf(view.workloadOf(pod).orElse(null), pod.ref());
        return workload.kind().equals(WorkloadKind.REPLICA_SET.kind())
                ? view.workload(workload.id()).map(Workload::owner).orElse(workload)
                : workload;
    }

    /** A static pod names its Node as its controller. */
    static Ref ownerOrSelf(@Nullable Ref owner, Ref self) {
        return owner == null || owner.kind().equals(Kind.NODE.kind()) ? self : owner;
    }

    private static Pod sample(Ref ref, List<Pod> pods, ClusterReading cluster) {
        return pods.stream()
                .max(Comparator.comparing((Pod pod) -> !StartupBoost.isOn(pod)).thenComparing(Pod::created))
                .orElseGet(() -> {
                    Pod next = cluster.view()
                            .workload(ref.id())
                            .orElseThrow()
                            .newPod(ref.key().name(), cluster.time());
                    return next.withSpec(
                            PodDefaults.in(cluster.view(), ref.key().namespace())
                                    .applyTo(next.spec()));
                });
    }
}
