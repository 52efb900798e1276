package dev.trimtab.scaler.horizontal;

import static dev.trimtab.scaler.horizontal.HpaManifests.REQUESTS;
import static dev.trimtab.scaler.horizontal.HpaManifests.autoscaler;
import static dev.trimtab.scaler.horizontal.HpaManifests.external;
import static dev.trimtab.scaler.horizontal.replicas.Rig.CPU_50;
import static dev.trimtab.testing.TestCluster.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.metrics.MetricsServer;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.horizontal.replicas.Rig;
import dev.trimtab.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The same workloads in namespace {@code theirs}, under Kubernetes' HPA controller, and in {@code ours}. */
class TwinsIT {
    private static final Map<String, Kind> SIDES = Map.of("theirs", Kind.HPA, "ours", Kind.HORIZONTAL_SCALER);
    private static final String WINDOW = "--horizontal-pod-autoscaler-downscale-stabilization=5s";
    private static final String INGRESS =
            "describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: front}";
    private static final String PER_100 = "type: AverageValue, averageValue: 100";

    /** Loads are such that no step depends on how many of the new pods have started when it is taken. */
    private record Twin(String name, String spec, List<Integer> up, List<Integer> down) {
        Twin(String name, int max, String metrics, String behavior, List<Integer> up, List<Integer> down) {
            this(
                    name,
                    "maxReplicas: " + max + ", metrics: [" + metrics + "]"
                            + (behavior.isEmpty() ? "" : ", behavior: " + behavior),
                    up,
                    down);
        }
    }

    private static final List<Twin> TWINS = List.of(
            new Twin("php", 5, CPU_50, "", List.of(1, 4, 5), List.of(1)),
            new Twin("empty-behavior", 5, CPU_50, "{}", List.of(1, 5), List.of(1)),
            new Twin(
                    "memory",
                    3,
                    "{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 20Mi}}}",
                    "",
                    List.of(1, 3),
                    List.of(1)),
            new Twin(
                    "container",
                    5,
                    "{type: ContainerResource, containerResource: {name: cpu, container: main, target: {type: Utilization, averageUtilization: 20}}}",
                    "{scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 3}]}, scaleDown: {policies: [{type: Percent, value: 50, periodSeconds: 3}]}}",
                    List.of(1, 3, 5),
                    List.of(2, 1)),
            new Twin(
                    "pods",
                    6,
                    "{type: Pods, pods: {metric: {name: sessions}, target: {" + PER_100 + "}}}",
                    "",
                    List.of(1, 4, 6),
                    List.of(1)),
            new Twin(
                    "object-value",
                    6,
                    "{type: Object, object: {" + INGRESS
                            + ", metric: {name: latency}, target: {type: Value, value: 100m}}}",
                    "{scaleUp: {selectPolicy: Min, policies: [{type: Pods, value: 3, periodSeconds: 1}, {type: Percent, value: 100, periodSeconds: 1}]}}",
                    List.of(1, 2, 4, 6),
                    List.of(1)),
            new Twin(
                    "object-average",
                    9,
                    "{type: Object, object: {" + INGRESS + ", metric: {name: hits}, target: {" + PER_100 + "}}}",
                    "",
                    List.of(1, 4, 6),
                    List.of(3)),
            new Twin("external", 9, external("queue", PER_100), "{}", List.of(1, 5), List.of(2)),
            new Twin(
                    "never-down",
                    3,
                    external("queue", "type: Value, value: 200"),
                    "{scaleDown: {selectPolicy: Disabled}}",
                    List.of(1, 3),
                    List.of()),
            new Twin("tolerated", 9, external("steady", PER_100), "", List.of(1), List.of()),
            new Twin("one-fails", 5, external("absent", PER_100) + "," + CPU_50, "", List.of(1, 4, 5), List.of()),
            new Twin("noreq", 3, CPU_50, "", List.of(1), List.of()),
            new Twin("above-max", 2, CPU_50, "", List.of(4, 2), List.of(1)));

    @AutoClose
    static TestCluster cluster;

    private static final Map<Key, List<Integer>> STEPS = new ConcurrentHashMap<>();
    private static ControllerProcess observer;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(new SandboxOptions().withControllerManagerFlags(WINDOW));
        String[] flags = {
            "--scalers=horizontal",
            "--metrics-interval=1s",
            "--horizontal-pod-autoscaler-sync-period=2s",
            WINDOW,
            "--observe=false"
        };
        ControllerProcess controller = cluster.launchController(Map.of(), flags);
        flags[flags.length - 1] = "--observe";
        observer = cluster.launchController(Map.of(), flags);
        cluster.addNodes(8);
        Informer<Workload> deployments = cluster.sandbox().cluster().workloads(WorkloadKind.DEPLOYMENT);
        cluster.await(
                "the watch of Deployments",
                () -> assertThat(deployments.synced()).isTrue());
        deployments.listen(change -> {
            if (change.before() == null
                    || change.before().replicas() != change.latest().replicas()) {
                STEPS.computeIfAbsent(change.key(), _ -> new CopyOnWriteArrayList<>())
                        .add(change.latest().replicas());
            }
        });
        for (String side : SIDES.keySet()) {
            cluster.createNamespace(side);
            TWINS.forEach(twin -> cluster.apply(deployment(
                    side + "/" + twin.name(),
                    twin.up().getFirst(),
                    twin.name().equals("noreq") ? "{}" : REQUESTS,
                    "cpu=500m",
                    "memory=90Mi")));
            cluster.apply(deployment(side + "/web", 3, REQUESTS, "cpu=120m"));
            cluster.apply(deployment(side + "/lodger", 3, REQUESTS, "cpu=0")
                    .replace("{app: \"lodger\"}", "{app: web, role: lodger}"));
        }
        setMetrics("9000", "10", "600", "250");
        cluster.sandbox().metrics().external().set("steady", Map.of("team", "a"), "109");
        cluster.sandbox().metrics().external().set("queue", Map.of("team", "b"), "9000");
        SIDES.keySet().forEach(side -> cluster.awaitReadyPods(side, "app=web", 6));
        controller.awaitReady();
        SIDES.forEach((side, kind) -> {
            TWINS.forEach(twin -> cluster.apply(autoscaler(kind, side + "/" + twin.name(), twin.spec())));
            cluster.apply(autoscaler(kind, side + "/web", "maxReplicas: 6, metrics: [" + Rig.cpu(30) + "]"));
        });
    }

    @Test
    void twinsTakeTheSameStepsAndReportTheSame() {
        awaitSteps(Twin::up);
        SIDES.keySet()
                .forEach(side -> TWINS.forEach(twin -> cluster.awaitReadyPods(
                        side, "app=" + twin.name(), twin.up().getLast())));
        awaitSameReports();

        SIDES.keySet()
                .forEach(side -> TWINS.forEach(
                        twin -> cluster.simulate("Deployment", side + "/" + twin.name(), "cpu=0", "memory=0")));
        setMetrics("0", "0", "300", "60");
        awaitSteps(
                twin -> Stream.concat(twin.up().stream(), twin.down().stream()).toList());
        awaitSameReports();
    }

    @Test
    void anotherWorkloadsPodsHoldTheirsBackAndTheObserverSaysThatWeDisagree() {
        cluster.await(
                "ours grows", () -> assertThat(cluster.replicas("ours/web")).isEqualTo(6));
        cluster.await(
                "the overlap is reported",
                () -> assertThat(cluster.eventReasons("HorizontalScaler", "ours/web"))
                        .contains("SelectorOverlap"));
        cluster.await(
                "the observer disagrees",
                () -> assertThat(observer.decisions())
                        .filteredOn(decision -> decision.reason().equals("Disagrees")
                                && decision.subject().name().equals("web"))
                        .anySatisfy(decision -> assertThat(decision.facts())
                                .containsEntry("desiredReplicas", "6")
                                .containsEntry("hpaDesiredReplicas", "3")));
        assertThat(cluster.replicas("theirs/web")).isEqualTo(3);
        assertThat(observer.log()).contains("(Disagrees)");
        assertThat(observer.metric("trimtab_observed_decisions_total")).isPositive();
        assertThat(observer.metric("trimtab_decisions_total", "action=\"scale-up\""))
                .isZero();
    }

    private static void setMetrics(String sessions, String latency, String hits, String halfOfQueue) {
        MetricsServer metrics = cluster.sandbox().metrics();
        Kind ingress = new Kind("networking.k8s.io/v1", "Ingress", "ingresses");
        for (String side : SIDES.keySet()) {
            metrics.custom().setForPods(side, "app=pods", "sessions", sessions);
            metrics.custom().setForObject(ingress, new Key(side, "front"), "latency", latency);
            metrics.custom().setForObject(ingress, new Key(side, "front"), "hits", hits);
        }
        List.of("x", "y")
                .forEach(shard -> metrics.external().set("queue", Map.of("team", "a", "shard", shard), halfOfQueue));
    }

    private static void awaitSteps(Function<Twin, List<Integer>> expected) {
        cluster.await(
                "the steps",
                Duration.ofSeconds(60),
                () -> SIDES.keySet()
                        .forEach(side -> TWINS.forEach(twin -> assertThat(STEPS.get(new Key(side, twin.name())))
                                .as("%s/%s", side, twin.name())
                                .isEqualTo(expected.apply(twin)))));
    }

    private static void awaitSameReports() {
        cluster.await(
                "the same status and Events",
                Duration.ofSeconds(60),
                () -> TWINS.forEach(
                        twin -> assertThat(report("ours", twin)).as(twin.name()).isEqualTo(report("theirs", twin))));
    }

    /** The status without its times and free text, and the messages of the rescales. */
    private static List<Object> report(String side, Twin twin) {
        String kind = SIDES.get(side).kind();
        JsonNode status = cluster.get(kind, side + "/" + twin.name()).path("status");
        return List.of(
                status.path("currentReplicas"),
                status.path("desiredReplicas"),
                status.path("currentMetrics"),
                status.path("conditions")
                        .valueStream()
                        .map(it -> it.path("type").asText() + " "
                                + it.path("status").asText() + " "
                                + it.path("reason").asText())
                        .sorted()
                        .toList(),
                cluster.events(kind, side + "/" + twin.name()).stream()
                        .filter(event -> event.path("reason").asText().equals("SuccessfulRescale"))
                        .map(event -> event.path("message")
                                .asText()
                                .replaceFirst("(external metric \\w+)\\(.*\\)", "$1")
                                .replace("external metric hits", "Ingress metric hits"))
                        .sorted()
                        .toList());
    }
}
