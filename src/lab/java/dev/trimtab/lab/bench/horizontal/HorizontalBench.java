package dev.trimtab.lab.bench.horizontal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Usage;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.horizontal.HorizontalScaler;
import dev.trimtab.scaler.horizontal.replicas.Scale;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times the horizontal policy and the journal over one poll of a synthetic cluster, all in one namespace. */
public record HorizontalBench(int scalers, int replicas) {
    private static final int POLLS = 20;

    public void run(PrintWriter out) {
        ClusterView view = new ClusterView();
        List<Autoscaler> autoscalers = IntStream.range(0, scalers)
                .mapToObj(i -> addWorkload(view, "shop-" + i))
                .toList();
        Map<Ref.Id, List<Autoscaler>> byTarget = autoscalers.stream()
                .collect(Collectors.groupingBy(it -> it.target().id()));
        HorizontalScaler policy = new HorizontalScaler(
                HorizontalConfig.DEFAULTS,
                view,
                Brakes.RELEASED,
                new Outcomes(_ -> {}),
                target -> byTarget.getOrDefault(target, List.of()));
        Journal journal = new Journal(Set.of());
        SplittableRandom random = new SplittableRandom(1);
        long[] nanos = new long[POLLS];
        for (int poll = 0; poll < POLLS; poll++) {
            Instant now = Instant.EPOCH.plus(Duration.ofHours(1)).plusSeconds(15L * poll);
            view.usage(new Usage(
                    now,
                    view.pods().keys().stream().collect(Collectors.toMap(pod -> pod, pod -> sample(pod, now, random))),
                    null));
            long began = System.nanoTime();
            for (Autoscaler autoscaler : autoscalers) {
                Scale scale = Scale.of(view.workload(autoscaler.target().id()).orElseThrow());
                journal.record(policy.evaluate(autoscaler, scale, Map.of(), now).decisions());
            }
            nanos[poll] = System.nanoTime() - began;
        }
        long first = nanos[0];
        Arrays.sort(nanos);
        out.printf(
                "%d scalers, %d pods: the first poll takes %d ms, the median of %d takes %d ms. Outcomes: %s%n",
                scalers,
                view.pods().size(),
                first / 1_000_000,
                POLLS,
                nanos[POLLS / 2] / 1_000_000,
                journal.latest().stream()
                        .collect(Collectors.groupingBy(it -> it.reason().code(), TreeMap::new, Collectors.counting())));
    }

    private Autoscaler addWorkload(ClusterView view, String name) {
        List<JsonNode> objects = Json.documents("""
            kind: Deployment
            metadata: {namespace: bench, name: %1$s}
            spec:
              replicas: %2$d
              selector: {matchLabels: {app: shop, instance: %1$s}}
              template:
                metadata: {labels: {app: shop, instance: %1$s}}
                spec: {containers: [{name: main, resources: {requests: {cpu: 200m}}}]}
            ---
            metadata: {namespace: bench, name: %1$s}
            spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}, maxReplicas: 1000}
            """.formatted(name, replicas));
        Views.put(view, objects.getFirst());
        Autoscaler autoscaler = DeclaredAutoscaler.read(Kind.HORIZONTAL_SCALER, objects.getLast())
                .autoscaler();
        Workload workload = view.workload(autoscaler.target().id()).orElseThrow();
        PodStatus ready = new PodStatus(
                PodStatus.Phase.RUNNING,
                Instant.EPOCH,
                new Condition("True", "", "", Instant.EPOCH),
                null,
                null,
                null,
                "",
                List.of());
        for (int i = 0; i < replicas; i++) {
            Pod pod = workload.newPod(name + "-" + i, Instant.EPOCH).withStatus(ready);
            view.pods().put(pod.key(), pod);
        }
        return autoscaler;
    }

    private static PodUsage sample(Key pod, Instant now, SplittableRandom random) {
        return new PodUsage(
                pod,
                now,
                Duration.ofSeconds(15),
                List.of(new PodUsage.ContainerUsage("main", random.nextLong(120, 200), 0)));
    }
}
