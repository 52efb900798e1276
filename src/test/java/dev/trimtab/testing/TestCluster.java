package dev.trimtab.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.AuditEntry;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * A sandbox for one integration test class, with the object calls of {@link Kube}.
 *
 * <pre>{@code
 * class ExampleIT {
 *     @AutoClose
 *     static TestCluster cluster;
 *
 *     @BeforeAll
 *     static void start() {
 *         cluster = TestCluster.start();   // or start(new SandboxOptions().withoutHpaController().withAuditLog())
 *         cluster.addNodes(2);             // or cluster.sandbox().machines().add(Machine.named("big").withCapacity("8", "32Gi"))
 *         cluster.apply(TestCluster.deployment("default/web", 2, "{requests: {cpu: 200m}}", "cpu=500m"));
 *         cluster.startController("--scalers=horizontal", "--metrics-interval=1s");
 *     }
 *
 *     @Test
 *     void moreLoadAddsReplicas() {
 *         cluster.simulate("Deployment", "default/web", "total-cpu=2");
 *         cluster.await("web grows", () -> assertThat(cluster.replicas("default/web")).isEqualTo(4));
 *     }
 * }
 * }</pre>
 *
 * <p>Pods do what the annotations {@code sandbox.trimtab.dev/NAME} on them or on their workload say:
 *
 * <ul>
 *   <li>{@code cpu}, {@code memory}: usage of each pod's first container; {@code cpu.NAME}: that of a named one
 *   <li>{@code total-cpu}, {@code total-memory}: added to that, spread over the workload's ready pods
 *   <li>{@code ready=false}, {@code metrics=false}, {@code status=false} (the kubelet writes no status at all)
 *   <li>{@code start-delay}, {@code stop-delay}, {@code run-for}, {@code age} (started that long ago), {@code metrics-age}
 *   <li>{@code resize}: {@code Deferred}, {@code Infeasible}, {@code Error} or {@code InProgress}
 * </ul>
 *
 * <p>A status that a test writes to a running pod with {@link #patchStatus} stays. {@link #sandbox} leads to OOM kills,
 * custom and external metrics, ServiceAccount kubeconfigs, the authorities and restarts of the API server.
 */
public final class TestCluster extends Kube implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Sandbox sandbox;
    private final List<ControllerProcess> controllers = new CopyOnWriteArrayList<>();
    private final AtomicInteger nodes = new AtomicInteger();

    private TestCluster(Sandbox sandbox) {
        super(sandbox.kube().api());
        this.sandbox = sandbox;
    }

    public static TestCluster start() {
        return start(new SandboxOptions());
    }

    public static TestCluster start(SandboxOptions options) {
        return new TestCluster(Sandbox.start(options));
    }

    /**
     * The YAML of a Deployment, whose pods have the label {@code app=NAME} and one container, {@code main}.
     *
     * @param resources the container's, as YAML on one line
     * @param behaviour as for {@link #simulate}
     */
    public static String deployment(String name, int replicas, String resources, String... behaviour) {
        int slash = name.indexOf('/');
        return """
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata: {namespace: "%1$s", name: "%2$s", annotations: %5$s}
                spec:
                  replicas: %3$s
                  selector: {matchLabels: {app: "%2$s"}}
                  template:
                    metadata: {labels: {app: "%2$s"}}
                    spec:
                      containers: [{name: main, image: app, resources: %4$s}]
                """.formatted(
                        slash < 0 ? "default" : name.substring(0, slash),
                        name.substring(slash + 1),
                        replicas,
                        resources,
                        annotations(behaviour));
    }

    public Sandbox sandbox() {
        return sandbox;
    }

    /** Adds {@code node-1}, {@code node-2} and so on, each with 4 cores and 16Gi. */
    public void addNodes(int count) {
        for (int i = 0; i < count; i++) {
            sandbox.machines().add(SandboxMachine.named("node-" + nodes.incrementAndGet()));
        }
    }

    public void createNamespace(String name) {
        apply(Kind.NAMESPACE.blank(Key.clusterWide(name)));
    }

    /** Sets behaviour on a workload or pod, as in {@code cpu=500m}. A name without a value removes it. */
    public void simulate(String kind, String name, String... behaviour) {
        patch(kind, name, "{metadata: {annotations: " + annotations(behaviour) + "}}");
    }

    /** What a Deployment's spec asks for. */
    public int replicas(String deployment) {
        return get("Deployment", deployment).at("/spec/replicas").asInt(-1);
    }

    /** The Ready pods that match and are not being deleted. */
    public List<JsonNode> readyPods(String namespace, String labelSelector) {
        return list("Pod", namespace, labelSelector).stream()
                .filter(pod -> holds(pod, "Ready") && !pod.path("metadata").has("deletionTimestamp"))
                .toList();
    }

    public List<JsonNode> awaitReadyPods(String namespace, String labelSelector, int count) {
        AtomicReference<List<JsonNode>> pods = new AtomicReference<>();
        await(count + " ready pods with " + labelSelector, () -> {
            pods.set(readyPods(namespace, labelSelector));
            assertThat(pods.get()).extracting(Fields::key).hasSize(count);
        });
        return pods.get();
    }

    /** The reasons of the Events about an object. */
    public List<String> eventReasons(String kind, String name) {
        return events(kind, name).stream()
                .map(event -> event.path("reason").asText())
                .toList();
    }

    /** Starts {@code trimtab run} with these flags too, and waits until it is ready. Several may run at once. */
    public ControllerProcess startController(String... flags) {
        return launchController(Map.of(), flags).awaitReady();
    }

    /** Does not wait for it. */
    public ControllerProcess launchController(Map<String, String> environment, String... flags) {
        ControllerProcess controller = new ControllerProcess(sandbox, List.of(flags), environment);
        controllers.add(controller);
        return controller;
    }

    /** Starts any other command, such as {@code nanny}, with {@code KUBECONFIG} set, and does not wait. */
    public ChildProcess launch(Map<String, String> environment, String... arguments) {
        Map<String, String> settings = new HashMap<>(environment);
        settings.putIfAbsent(
                "KUBECONFIG", sandbox.plane().kubeconfig(Account.TRIMTAB).toString());
        return sandbox.workspace().start("trimtab", TrimtabProgram.command(List.of(arguments)), settings);
    }

    /** Runs a command of ours to its end. Returns the output, and fails the test unless it succeeds. */
    public String trimtab(String... arguments) {
        ChildProcess command = launch(Map.of(), arguments);
        assertThat(command.awaitExit(PATIENCE)).as(command.log()).isZero();
        return command.log();
    }

    /** What the controller has written, under its usual account. It needs {@link SandboxOptions#withAuditLog}. */
    public List<AuditEntry> controllerWrites() {
        return sandbox.plane().writes().stream()
                .filter(write -> write.user().equals(Account.TRIMTAB.user()))
                .toList();
    }

    /** Returns the output, and fails the test unless kubectl succeeds. */
    public String kubectl(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Programs.ofThisMachine().find(Bundle.CONTROL_PLANE, "kubectl").toString(),
                "--kubeconfig=" + sandbox.kubeconfig(),
                "--cache-dir=" + sandbox.workspace().directory().resolve("kubectl")));
        command.addAll(List.of(arguments));
        ChildProcess kubectl = sandbox.workspace().start("kubectl", command, Map.of());
        int status = kubectl.awaitExit(PATIENCE);
        assertThat(status)
                .as("kubectl %s: %s", List.of(arguments), kubectl.log())
                .isZero();
        return kubectl.log();
    }

    /** Waits up to 90 s for an assertion to pass. A failure shows the end of each controller's log. */
    public void await(String what, ThrowingRunnable assertion) {
        await(what, PATIENCE, assertion);
    }

    public void await(String what, Duration limit, ThrowingRunnable assertion) {
        explained(() -> Awaitility.await(what)
                .atMost(limit)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptions()
                .untilAsserted(assertion));
    }

    /** Checks that an assertion passes now, and keeps passing for a while. */
    public void stays(String what, Duration span, Runnable assertion) {
        long end = System.nanoTime() + span.toNanos();
        explained(() -> Await.until(what, span.plus(PATIENCE), () -> {
            assertion.run();
            return System.nanoTime() - end > 0;
        }));
    }

    @Override
    public void close() {
        sandbox.close();
    }

    private void explained(Runnable wait) {
        try {
            wait.run();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    e.getMessage()
                            + controllers.stream()
                                    .map(controller -> "\n--- the controller's log ends:\n"
                                            + controller.process().tail(30))
                                    .collect(Collectors.joining()),
                    e);
        }
    }

    private static ObjectNode annotations(String... behaviour) {
        ObjectNode annotations = Json.object();
        for (String setting : behaviour) {
            String[] parts = setting.split("=", 2);
            annotations.put(Behaviour.PREFIX + parts[0], parts.length == 2 ? parts[1] : null);
        }
        return annotations;
    }
}
