package dev.trimtab.scaler.nodes.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.ClusterApiCloud;
import dev.trimtab.lab.sandbox.cloud.FleetService;
import dev.trimtab.lab.sandbox.cloud.GrpcCloud;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.cloud.XelonCloud.XelonFault;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real controller on each provider's stand-in. Each scenario has a pool and a namespace of its own. */
@Tag("native")
class ProvidersIT {
    private static final String POOL = "pt3s8gen7g";
    private static final String CAPI_LABEL = "node.cluster.x-k8s.io/pool";
    private static final Duration BOOT = Duration.ofSeconds(1);
    private static final SandboxOptions BARE =
            new SandboxOptions().withoutCrds().withoutResourceMetrics().withoutHpaController();
    private static final List<String> QUICK = List.of(
            "--scan-interval=1s",
            "--scale-down-unneeded-time=1s",
            "--scale-down-delay-after-add=1s",
            "--unremovable-node-recheck-timeout=1s",
            "--node-delete-delay-after-taint=0s");

    /** The label is the one that holds its name on its nodes. */
    private record Pool(String name, String label, int min, int max) {}

    @AutoClose
    static TestCluster cluster;

    static Sandbox sandbox;

    /** The container of deploy/xelon, after a patch like that of Xelon's guide. */
    static JsonNode container;

    final List<ControllerProcess> controllers = new ArrayList<>();

    @BeforeAll
    static void start() {
        cluster = TestCluster.start(BARE);
        sandbox = cluster.sandbox();
        Path overlay = sandbox.workspace().directory();
        sandbox.workspace().write("kustomization.yaml", """
                resources: ["%s"]
                patches:
                  - target: {kind: Deployment, name: xelon-cluster-autoscaler}
                    patch: |-
                      - {op: replace, path: /spec/template/spec/containers/0/args/1, value: "--nodes=3:5:pt3s8gen7g"}
                      - op: replace
                        path: /spec/template/spec/containers/0/env/0
                        value: {name: XELON_BASE_URL, value: "http://127.0.0.1:1/api/v2/"}
                """.formatted(
                        overlay.relativize(Path.of("deploy/xelon").toAbsolutePath())));
        cluster.apply(cluster.kubectl("kustomize", overlay.toString()));
        container = cluster.get("Deployment", "kube-system/xelon-cluster-autoscaler")
                .at("/spec/template/spec/containers/0");
    }

    @AfterEach
    void leaveTheClusterToTheNextController() {
        controllers.forEach(ControllerProcess::kill);
    }

    @Test
    void thePatchOfXelonsGuideReplacesThePoolAndTheAddressAndNothingElse() {
        assertThat(Fields.texts(container.path("command"))).startsWith("/trimtab", "run");
        assertThat(Fields.texts(container.path("args")))
                .startsWith("--cloud-provider=xelon")
                .filteredOn(flag -> flag.startsWith("--nodes"))
                .containsExactly("--nodes=3:5:" + POOL);
        assertThat(container
                        .path("env")
                        .valueStream()
                        .map(variable -> variable.path("name").asText()))
                .containsExactly("XELON_BASE_URL", "XELON_TOKEN", "XELON_CLIENT_ID", "XELON_KUBERNETES_CLUSTER_ID");
    }

    @Test
    void xelonGoesThreeFiveThreeWithTheManifestsFlagsAndRights() {
        try (XelonCloud xelon = new XelonCloud(
                sandbox.vertx(), VirtualMachines.in(sandbox, "xelon", BOOT).addPool(POOL, 3, "4", "16Gi"))) {
            List<String> flags = new ArrayList<>(
                    Fields.texts(container.path("command")).stream().skip(2).toList());
            flags.addAll(Fields.texts(container.path("args")));
            flags.add("--kubeconfig=" + sandbox.kubeconfigOf("kube-system", "xelon-cluster-autoscaler"));
            flags.add("--verbose");
            ControllerProcess controller = launch(xelon.environment(), flags);

            fillAndEmpty(new Pool(POOL, "pool", 3, 5));

            assertThat(xelon.requests("POST")).hasSize(2);
            assertThat(xelon.requests("DELETE")).hasSize(2);
            controller.stop();
            assertThat(controller.log())
                    .doesNotContain("forbidden", "gRPC", xelon.environment().get("XELON_TOKEN"));
        }
    }

    @Test
    void grpcGoesThreeFiveThreeOverMutualTls() {
        VirtualMachines fleet = VirtualMachines.in(sandbox, "cloud", BOOT).addPool("grpc", 3, "4", "16Gi");
        try (GrpcCloud grpc = GrpcCloud.withMutualTls(
                new FleetService(fleet, 3, 5), sandbox.workspace().directory())) {
            launchIn("grpc", Map.of(), "--cloud-provider=externalgrpc", "--cloud-config=" + grpc.config());
            fillAndEmpty(new Pool("grpc", "pool", 3, 5));
        }
    }

    @Test
    void aSeparateManagementClusterTakesADeploymentThreeFiveThreeAndAMachinePoolFromZeroAndBack() {
        try (TestCluster management = TestCluster.start(BARE)) {
            launchIn(
                    "capi",
                    Map.of(),
                    "--cloud-provider=clusterapi",
                    "--verbose",
                    "--cloud-config=" + management.sandbox().kubeconfig(),
                    "--node-group-auto-discovery=clusterapi:namespace=default,clusterName=sandbox");
            ClusterApiCloud.start(management.sandbox(), sandbox.machines(), "v1beta1", BOOT)
                    .addGroup("MachineDeployment", "capi", 3, 5, 3, "4", "16Gi")
                    .addGroup("MachinePool", "zero", 0, 2, 0, "4", "16Gi");
            fillAndEmpty(new Pool("capi", CAPI_LABEL, 3, 5), new Pool("zero", CAPI_LABEL, 0, 2));
        }
    }

    @Test
    void aNewLeaderDoesNotRepeatAnOrderThatXelonTookButDoesNotShowYet() {
        VirtualMachines fleet =
                VirtualMachines.in(sandbox, "xelon", Duration.ofHours(1)).addPool("slow", 1, "4", "16Gi");
        try (XelonCloud xelon = new XelonCloud(sandbox.vertx(), fleet)) {
            xelon.freezeReads("slow");
            xelon.inject("POST", new XelonFault.ActsAndHangs());
            String[] flags = {"--cloud-provider=xelon", "--nodes=1:5:slow", "--leader-elect=false"};
            load(new Pool("slow", "pool", 1, 5), 2);
            ControllerProcess first = launchIn("slow", xelon.environment(), flags);
            cluster.await("the order", () -> assertThat(fleet.size("slow")).isEqualTo(2));
            first.kill();

            ControllerProcess second = launchIn("slow", xelon.environment(), flags);
            cluster.await(
                    "a few passes",
                    () -> assertThat(second.metric(
                                    "cluster_autoscaler_function_duration_seconds_count", "function=\"main\""))
                            .isGreaterThan(3));
            assertThat(xelon.requests("POST")).hasSize(1);
        }
    }

    /** Asks for more than each pool can hold, and then for less than its minimum. The pods that stay are not disturbed. */
    private void fillAndEmpty(Pool... given) {
        List<Pool> pools = List.of(given);
        String theirPods = pools.stream().map(Pool::name).collect(Collectors.joining(",", "app in (", ")"));
        awaitSizes(pools, Pool::min);
        pools.forEach(pool -> load(pool, pool.max + 1));
        awaitSizes(pools, Pool::max);
        cluster.awaitReadyPods(
                "default", theirPods, pools.stream().mapToInt(Pool::max).sum());

        pools.forEach(pool -> load(pool, pool.min == 0 ? 0 : 2));
        List<String> staying = cluster.awaitReadyPods("default", theirPods, 2).stream()
                .map(Fields::uid)
                .toList();
        awaitSizes(pools, Pool::min);
        assertThat(cluster.readyPods("default", theirPods))
                .extracting(Fields::uid)
                .containsExactlyElementsOf(staying);
        assertThat(controllers.getFirst().log()).doesNotContain("ERROR", "ScaleDownFailed");
    }

    private static void awaitSizes(List<Pool> pools, Function<Pool, Integer> size) {
        cluster.await(
                "the pools' sizes",
                () -> pools.forEach(pool -> assertThat(cluster.list("Node", "", pool.label + "=" + pool.name)
                                .size())
                        .as(pool.name)
                        .isEqualTo(size.apply(pool))));
    }

    /** Each pod needs a node of the pool to itself. */
    private static void load(Pool pool, int pods) {
        JsonNode deployment = Json.documents(TestCluster.deployment(pool.name, pods, "{requests: {cpu: 3}}"))
                .getFirst();
        deployment.withObject("/spec/template/spec/nodeSelector").put(pool.label, pool.name);
        cluster.apply(deployment);
    }

    private ControllerProcess launchIn(String namespace, Map<String, String> environment, String... flags) {
        cluster.createNamespace(namespace);
        return launch(
                environment,
                Stream.concat(Stream.of("--scalers=nodes", "--namespace=" + namespace), Stream.of(flags))
                        .toList());
    }

    private ControllerProcess launch(Map<String, String> environment, List<String> flags) {
        controllers.add(cluster.launchController(
                environment, Stream.concat(QUICK.stream(), flags.stream()).toArray(String[]::new)));
        return controllers.getLast();
    }
}
