package dev.trimtab.lab.bench.soak;

import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.lab.sandbox.plane.Kube;
import java.util.List;
import java.util.SplittableRandom;

/** The soak's workloads and their load. At its highest the load overfills the pool, and at its lowest underfills it. */
final class Shop {
    static final String NAMESPACE = "default";
    static final List<String> SCALED = List.of("web", "api");
    static final String SIZED = "store";
    static final String KEEPER = "keeper";
    static final String JOB = "keeper-job";

    /** One replica under {@code minAvailable: 1}, which only a surge can resize or move. */
    static final String SINGLE = "single";

    private static final int REPLICAS_IN_A_RUSH = 10;
    private static final String ON_A_CHEAP_NODE = "nodeSelector: {pool: " + SoakCloud.CHEAP.id() + "}";
    /** Four replicas that have no budget and may not surge, slow to become Ready, and resized as often as the store. */
    static final String SLOW = "slow";

    static final int SLOW_REPLICAS = 4;

    /** Resized too, though its pods never become Ready. */
    private static final String BROKEN = "broken";

    private static final List<String> RESIZED = List.of(SIZED, SLOW, BROKEN, SINGLE);

    static final List<String> BUDGETED = List.of("web", "api", SIZED);
    static final int FEWEST_REPLICAS = 3;

    /** Each budget allows one pod to be missing, and the workload without one keeps half of its four. */
    static final int FEWEST_READY = FEWEST_REPLICAS - 1;

    private static final int MOST_REPLICAS = 15;

    /** Half of a pod's request, which is its scaler's target. */
    private static final int MILLICORES_A_REPLICA = 300;

    private final Kube kube;

    Shop(Kube kube) {
        this.kube = kube;
    }

    void install() {
        SCALED.forEach(name -> kube.apply(
                deployment(name, FEWEST_REPLICAS, "600m", true) + scaler(name, FEWEST_REPLICAS, MOST_REPLICAS, 5)));
        kube.apply(deployment(SIZED, FEWEST_REPLICAS, "100m", true));
        kube.apply(deployment(SLOW, SLOW_REPLICAS, "10m", true).replace("start-delay: 2s", "start-delay: 5s")
                + "  strategy: {type: Recreate}\n");
        kube.apply(deployment(BROKEN, 2, "10m", true).replace("start-delay: 2s", "ready: 'false'"));
        kube.apply(deployment(SINGLE, 1, "10m", true));
        kube.apply(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: default, name: single}, spec: {minAvailable: 1, selector: {matchLabels: {app: single}}}}");
        RESIZED.forEach(name -> kube.apply("""
                apiVersion: autoscaling.k8s.io/v1
                kind: VerticalPodAutoscaler
                metadata: {namespace: default, name: %1$s}
                spec:
                  targetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}
                  updatePolicy: {updateMode: Recreate}
                """.formatted(name)));
        kube.apply(deployment("roamer", 1, "10m", true) + "      tolerations: [{operator: Exists}]\n");
        kube.apply(deployment("spread", 2, "10m", true)
                + "      topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname,"
                + " whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: spread}}}]\n");
        kube.apply("""
                apiVersion: batch/v1
                kind: Job
                metadata: {namespace: default, name: batch}
                spec:
                  backoffLimit: 0
                  template:
                    metadata:
                      labels: {app: %s}
                      annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: on-completion}
                    spec: {restartPolicy: Never, %s, containers: [{name: main, image: app}]}
                """.formatted(JOB, ON_A_CHEAP_NODE));
        kube.apply(deployment(KEEPER, 1, "50m", false) + "      " + ON_A_CHEAP_NODE);
        BUDGETED.forEach(name -> kube.apply("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {namespace: default, name: %1$s}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app: %1$s}}}
                """.formatted(name)));
    }

    /** Half of the draws are an extreme, so that the pool is pressed against both of its bounds. */
    Runnable draw(SplittableRandom random) {
        int level = random.nextInt(4);
        List<Integer> replicas = SCALED.stream()
                .map(_ -> switch (level) {
                    case 0 -> 1;
                    case 1 -> MOST_REPLICAS;
                    default -> random.nextInt(FEWEST_REPLICAS, MOST_REPLICAS);
                })
                .toList();
        int size = 100 * random.nextInt(2, 6);
        return () -> load(replicas, size);
    }

    /** It fills the first nodes at once, so that only consolidation can improve on them. */
    void rush() {
        load(List.of(REPLICAS_IN_A_RUSH, REPLICAS_IN_A_RUSH), 400);
        SCALED.forEach(name -> kube.patch("Deployment", name, "{spec: {replicas: " + REPLICAS_IN_A_RUSH + "}}"));
    }

    void lull() {
        load(List.of(1, 1), 200);
    }

    /** A recommendation barely moves in half an hour, so the VPA's bounds move instead, and pods are evicted for that. */
    private void load(List<Integer> replicas, int millicores) {
        for (int i = 0; i < SCALED.size(); i++) {
            kube.annotate(
                    "Deployment",
                    SCALED.get(i),
                    Behaviour.PREFIX + "total-cpu",
                    replicas.get(i) * MILLICORES_A_REPLICA + "m");
        }
        resize(SIZED, millicores);
        resize(SLOW, millicores / 10);
        resize(BROKEN, millicores / 10);
        resize(SINGLE, millicores / 10);
    }

    private void resize(String name, int millicores) {
        kube.annotate("Deployment", name, Behaviour.PREFIX + "cpu", millicores + "m");
        kube.patch("VerticalPodAutoscaler", name, """
                spec:
                  resourcePolicy:
                    containerPolicies: [{containerName: main, minAllowed: {cpu: %1$dm}, maxAllowed: {cpu: %1$dm}}]
                """.formatted(millicores));
    }

    private static String deployment(String name, int replicas, String cpu, boolean evictable) {
        return """
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  namespace: default
                  name: %1$s
                  annotations: {sandbox.trimtab.dev/memory: 100Mi, sandbox.trimtab.dev/start-delay: 2s}
                spec:
                  replicas: %2$s
                  selector: {matchLabels: {app: %1$s}}
                  template:
                    metadata:
                      labels: {app: %1$s}
                      annotations: {%4$s}
                    spec:
                      containers: [{name: main, image: app, resources: {requests: {cpu: %3$s, memory: 256Mi}}}]
                """.formatted(
                name, replicas, cpu, evictable ? "" : "cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'");
    }

    static String scaler(String name, int fewest, int most, int windowSeconds) {
        return """
                ---
                apiVersion: trimtab.dev/v1alpha1
                kind: HorizontalScaler
                metadata: {namespace: default, name: %1$s}
                spec:
                  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}
                  minReplicas: %2$s
                  maxReplicas: %3$s
                  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
                  behavior:
                    scaleUp: {policies: [{type: Pods, value: 15, periodSeconds: 1}]}
                    scaleDown: {stabilizationWindowSeconds: %4$s}
                """.formatted(name, fewest, most, windowSeconds);
    }
}
