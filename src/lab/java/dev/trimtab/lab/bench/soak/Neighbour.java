package dev.trimtab.lab.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Pod;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An ordinary namespace, and how quickly it is served. What the controller does is seen at the proxy. */
final class Neighbour {
    private static final String NAMESPACE = "default";
    private static final int FEW = 2;
    private static final int MANY = 4;

    private final Kube kube;
    private final List<ApiProxy.Call> polls = new CopyOnWriteArrayList<>();
    private final BlockingQueue<ApiProxy.Call> rescales = new LinkedBlockingQueue<>();
    private final Multiset<String> evictions = ConcurrentHashMultiset.create();

    Neighbour(Kube kube, ApiProxy proxy) {
        this.kube = kube;
        proxy.onAnswer(this::note);
        kube.apply(deployment(NAMESPACE, "store", MANY, "10m"));
        kube.apply(deployment(NAMESPACE, "queue", 1, "10m"));
        kube.apply(deployment(NAMESPACE, "web", FEW, "200m"));
        load(FEW);
        kube.apply(Shop.scaler("web", FEW, MANY, 0));
    }

    /** From the first poll of usage that shows a higher load to the write of {@code /scale}. */
    Duration reaction() {
        load(FEW);
        awaitPods("web", FEW, _ -> true);
        // A target is rescaled at most once in a sync period.
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1200));
        rescales.clear();
        polls.clear();
        load(MANY);
        Instant raised = Instant.now();
        if (!Patience.within(Patience.LIMIT, () -> !rescales.isEmpty())) {
            throw new Failure("the neighbour was not rescaled");
        }
        Instant written = rescales.remove().time();
        return Duration.between(
                polls.stream()
                        .map(ApiProxy.Call::time)
                        .filter(time -> time.isAfter(raised) && time.isBefore(written))
                        .findFirst()
                        .orElse(raised),
                written);
    }

    /** Whether all pods of a workload under a VPA come to have a new size. */
    boolean isResized() {
        kube.apply(vpa(NAMESPACE, "store", "20m"));
        return awaitPods("store", MANY, pod -> pod.requests().cpuMillis() == 20);
    }

    /** Whether a new IHPA gets its metric read and its forecast trained. */
    boolean isForecast() {
        kube.apply("""
            apiVersion: ihpa.ake.cyberagent.co.jp/v1beta2
            kind: IntelligentHorizontalPodAutoscaler
            metadata: {namespace: default, name: queue}
            spec:
              metricProvider: {name: prometheus}
              template:
                spec:
                  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
                  maxReplicas: 9
                  metrics: [{type: External, external: {metric: {name: jobs}, target: {type: AverageValue, averageValue: 1k}}}]
            """);
        return Patience.within(Duration.ofMinutes(1), () -> {
            JsonNode ihpa = kube.get(PredictiveKinds.IHPA.kind(), "queue");
            return Stream.of("MetricsAvailable", "ForecastReady", "Reconciled")
                    .allMatch(condition -> Kube.holds(ihpa, condition));
        });
    }

    int evictions() {
        return evictionsIn(NAMESPACE);
    }

    int evictionsIn(String namespace) {
        return evictions.count(namespace);
    }

    static String deployment(String namespace, String name, int replicas, String cpu) {
        return """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {namespace: %1$s, name: %2$s, annotations: {sandbox.trimtab.dev/memory: 1Mi}}
            spec:
              replicas: %3$s
              selector: {matchLabels: {app: %2$s}}
              template:
                metadata: {labels: {app: %2$s}}
                spec:
                  containers: [{name: main, image: app, resources: {requests: {cpu: %4$s}}}]
            """.formatted(namespace, name, replicas, cpu);
    }

    static String vpa(String namespace, String name, String cpu) {
        return """
            apiVersion: autoscaling.k8s.io/v1
            kind: VerticalPodAutoscaler
            metadata: {namespace: %1$s, name: %2$s}
            spec:
              targetRef: {apiVersion: apps/v1, kind: Deployment, name: %2$s}
              updatePolicy: {updateMode: Recreate}
              resourcePolicy:
                containerPolicies:
                - {containerName: main, controlledResources: [cpu], minAllowed: {cpu: %3$s}, maxAllowed: {cpu: %3$s}}
            """.formatted(namespace, name, cpu);
    }

    private void load(int replicas) {
        kube.annotate("Deployment", "web", Behaviour.PREFIX + "total-cpu", 100 * replicas + "m");
    }

    private boolean awaitPods(String app, int count, Predicate<Pod> wanted) {
        return Patience.within(Patience.LIMIT, () -> {
            List<Pod> pods = kube.list("Pod", NAMESPACE, "app=" + app).stream()
                    .map(Pods::read)
                    .toList();
            return pods.size() == count && pods.stream().allMatch(wanted.and(Pod::serves));
        });
    }

    private void note(ApiProxy.Call call, int status) {
        if (status / 100 != 2 || call.dryRun()) {
            return;
        }
        if (call.path().startsWith("/apis/metrics.k8s.io/")) {
            polls.add(call);
        } else if (call.write() && call.path().endsWith("/default/deployments/web/scale")) {
            rescales.add(call);
        } else if (call.path().endsWith("/eviction")) {
            evictions.add(call.path().split("/", -1)[4]);
        }
    }
}
