package dev.trimtab.tools.simulation;

import com.google.common.collect.Lists;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.StorageObjects;
import dev.trimtab.platform.cluster.decode.Workloads;
import dev.trimtab.scaler.nodes.provider.TemplateNodes;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import dev.trimtab.testing.Builders;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.ScenarioObjects;
import dev.trimtab.tools.simulation.scenario.ScenarioObjects.Portion;
import dev.trimtab.tools.simulation.world.Quirks;
import dev.trimtab.tools.simulation.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A small cluster under steady demand, drawn from a seed. */
final class RandomCluster {
    static final int GROUP_MAXIMUM = 25;

    private static final String ZONE = "topology.kubernetes.io/zone";

    final Scenario scenario;
    final Quirks quirks;
    final String yaml;

    private final SplittableRandom random;
    private final int groups;
    private final List<String> loads = new ArrayList<>();
    private final List<String> apps = new ArrayList<>();
    private final StringBuilder objects = new StringBuilder();

    RandomCluster(long seed, String... flags) {
        random = new SplittableRandom(seed);
        groups = random.nextInt(1, 4);
        String pools = IntStream.range(0, groups).mapToObj(this::pool).collect(Collectors.joining(", "));
        IntStream.range(0, random.nextInt(1, 5)).forEach(i -> service("app" + i));
        addOns();
        yaml = "duration: 36h\nstep: " + List.of("1m", "3m", "3m", "5m", "5m").get((int) (seed % 5)) + "\nseed: " + seed
                + "\nflags: ["
                + String.join(", ", Lists.asList("--min-history-to-shrink=30m", flags)) + "]\nnodeGroups: [" + pools
                + "]\nload: [" + String.join(", ", loads) + "]\n" + objects;
        scenario = Play.read(yaml);
        beyondScenarios();
        quirks = quirks();
    }

    /** Gives the claim of workload {@code store} a volume in the first group's zone. */
    static void provideVolume(World world) {
        Json.documents("""
            {kind: PersistentVolume, metadata: {name: disk}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [z0]}]}]}}}}
            ---
            {kind: PersistentVolumeClaim, metadata: {namespace: default, name: data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: disk}}
            """.formatted(ZONE)).forEach(object -> StorageObjects.put(world.storage(), object));
    }

    private String pool(int index) {
        int cores = pick(2, 4, 8);
        int min = index == 0 ? random.nextInt(1, 3) : 0;
        return "{name: g%d, cpu: %d, memory: %dGi, min: %d, size: %d, max: %d, price: %s, bootTime: %s, labels: {pool: g%1$d, %s: z%d}%s}"
                .formatted(
                        index,
                        cores,
                        4 * cores,
                        min,
                        min + random.nextInt(4),
                        GROUP_MAXIMUM,
                        cores * (index == 0 ? 0.05 : 0.02 * index),
                        pick("0s", "1m", "4m"),
                        ZONE,
                        index % 2,
                        index > 0 && chance(25) ? ", taints: [{key: own, effect: NoSchedule}]" : "");
    }

    private void service(String name) {
        apps.add(name);
        String kind = chance(75) ? "Deployment" : "StatefulSet";
        int replicas = random.nextInt(1, 7);
        String own = "labelSelector: {matchLabels: {app: " + name + "}}";
        List<String> spec =
                new ArrayList<>(List.of("containers: [{name: main, resources: {%s: {cpu: %s, memory: %s}}%s}]"
                        .formatted(
                                pick("requests", "requests", "limits"),
                                pick("100m", "500m", "1", "1900m", "3500m"),
                                pick("256Mi", "1Gi"),
                                chance(30)
                                        ? ", resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}, {resourceName: memory, restartPolicy: RestartContainer}]"
                                        : "")));
        maybe(
                25,
                spec,
                "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, topologyKey: "
                        + pick("kubernetes.io/hostname", ZONE) + ", " + own + "}]");
        maybe(
                25,
                spec,
                pick(
                        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, "
                                + own + "}]}}",
                        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
                                + ZONE + ", labelSelector: {matchLabels: {app: app0}}}]}}"));
        maybe(30, spec, pick("tolerations: [{operator: Exists}]", "tolerations: [{key: own, operator: Exists}]"));
        maybe(15, spec, "nodeSelector: {pool: g" + random.nextInt(groups) + "}");
        maybe(20, spec, pick("priority: 100", "priority: 100, preemptionPolicy: Never", "priority: -100"));
        objects.append(Builders.workload(kind, name, replicas, String.join(", ", spec)));
        loads.add("{workload: %s, startup: %s, %s, podMemory: %s}"
                .formatted(
                        name,
                        pick("0s", "30s", "3m", "15m", "1000h"),
                        pick("podCpu: 50m", "podCpu: 700m", "cpu: 2"),
                        pick("100Mi", "600Mi")));
        String target = "{apiVersion: apps/v1, kind: " + kind + ", name: " + name + "}";
        if (chance(55)) {
            objects.append(Play.object(
                    "{kind: VerticalPodAutoscaler, metadata: {name: %s}, spec: {targetRef: %s, updatePolicy: {updateMode: %s}}}",
                    name, target, pick("Recreate", "InPlaceOrRecreate", "Initial")));
        }
        String rule = Play.replicaRule(name, 8, 70).replace("Deployment", kind);
        if (chance(25)) {
            objects.append(Play.object("{kind: HorizontalScaler, metadata: {name: %s}, spec: %s}", name, rule));
        } else if (chance(3)) {
            objects.append(Play.object(
                    "{kind: IntelligentHorizontalPodAutoscaler, metadata: {name: %s}, spec: {metricProvider: {name: embedded}, template: {spec: %s}}}",
                    name, rule));
        }
        for (int budget = pick(0, 0, 0, 0, 1, 1, 1, 2); budget > 0; budget--) {
            objects.append(Play.object(
                    "{kind: PodDisruptionBudget, metadata: {name: %s-%d}, spec: {selector: {matchLabels: {app: %1$s}}, %3$s, unhealthyPodEvictionPolicy: %4$s}}",
                    name,
                    budget,
                    pick("maxUnavailable: 1", "maxUnavailable: 1", "minAvailable: 1", "maxUnavailable: 0"),
                    pick("AlwaysAllow", "IfHealthyBudget")));
        }
    }

    private void addOns() {
        if (chance(50)) {
            objects.append(Builders.workload(
                    "DaemonSet",
                    "agent",
                    1,
                    "tolerations: [{operator: Exists}], containers: [{name: main, resources: "
                            + pick("{}", "{requests: {cpu: 100m}}", "{limits: {cpu: 500m}}") + "}]"));
        }
        if (chance(30)) {
            objects.append(
                    Play.object(
                            "{kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, defaultRequest: {cpu: 300m, memory: 128Mi}}]}}"));
        }
        if (chance(20)) {
            objects.append(Play.deployment("dns", 1, "100m"))
                    .append(
                            Play.object(
                                    "{kind: ResizePolicy, metadata: {name: dns}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: dns}, container: main, base: {cpu: 100m}, perNode: {cpu: 20m}}}"));
        }
    }

    /** Scenario files have neither Jobs nor volumes. */
    private void beyondScenarios() {
        ScenarioObjects manifests = scenario.variants().getFirst().objects();
        if (chance(25)) {
            manifests
                    .workloads()
                    .add(deployed(
                            WorkloadKind.JOB,
                            "batch",
                            pick("", "cluster-autoscaler.kubernetes.io/safe-to-evict: on-completion"),
                            ""));
            manifests
                    .vpas()
                    .add(new VpaReader(new FeatureGates(true, true, true, true))
                            .read(Json.documents(
                                            "{metadata: {namespace: default, name: batch}, spec: {targetRef: {apiVersion: batch/v1, kind: Job, name: batch}, updatePolicy: {updateMode: Recreate}}}")
                                    .getFirst()));
        }
        if (chance(25)) {
            manifests
                    .workloads()
                    .add(deployed(
                            WorkloadKind.STATEFUL_SET,
                            "store",
                            pick("", "karpenter.sh/do-not-disrupt: 'true'"),
                            "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"));
        }
    }

    private static ScenarioObjects.Deployed deployed(WorkloadKind kind, String name, String annotations, String spec) {
        return new ScenarioObjects.Deployed(
                Workloads.read(
                        kind,
                        Json.documents("""
            {metadata: {namespace: default, name: %1$s, uid: %1$s}, spec: {replicas: 2, parallelism: 2, selector: {matchLabels: {app: %1$s}},
             template: {metadata: {labels: {app: %1$s}, annotations: {%2$s}}, spec: {containers: [{name: main, resources: {requests: {cpu: 300m}}}], %3$s}}}}
            """.formatted(name, annotations, spec)).getFirst()),
                new Portion(0, false),
                new Portion(1, false));
    }

    /** In half of the clusters, the scheduler or the cloud does something that no scaler can know. */
    private Quirks quirks() {
        String app = apps.get(random.nextInt(apps.size()));
        String pool = "g" + random.nextInt(groups);
        Predicate<Pod> affected = pod -> app.equals(pod.labels().get("app"));
        Predicate<Node> inPool = node -> pool.equals(node.labels().get("pool"));
        return switch (random.nextInt(10)) {
            case 0 -> new Quirks((pod, node) -> affected.test(pod) && inPool.test(node), UnaryOperator.identity());
            case 1 -> new Quirks((pod, _) -> affected.test(pod), UnaryOperator.identity());
            case 2 ->
                new Quirks(
                        (pod, node) -> affected.test(pod) && node.name().hashCode() % 2 == 0, UnaryOperator.identity());
            case 3 -> new Quirks((_, _) -> false, node -> inPool.test(node) ? smaller(node) : node);
            case 4 -> new Quirks((_, _) -> false, node -> inPool.test(node) ? neverStarted(node) : node);
            default -> Quirks.NONE;
        };
    }

    private static Node smaller(Node node) {
        Resources less = node.allocatable()
                .with(Resources.CPU, Quantity.millicores(node.allocatable().cpuMillis() * 3 / 4));
        return TemplateNodes.of(node.name(), node.labels(), node.taints(), node.capacity(), less);
    }

    /** Templates leave such a taint out, since it is meant to pass. */
    private static Node neverStarted(Node node) {
        return TemplateNodes.of(
                node.name(),
                node.labels(),
                List.of(new Taint("node.kubernetes.io/disk-pressure", "", Taint.NO_SCHEDULE)),
                node.capacity(),
                node.allocatable());
    }

    private void maybe(int percent, List<String> parts, String part) {
        if (chance(percent)) {
            parts.add(part);
        }
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private int pick(int... values) {
        return values[random.nextInt(values.length)];
    }

    private String pick(String... values) {
        return values[random.nextInt(values.length)];
    }
}
