package dev.trimtab.scaler.nodes.provider.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.trimtab.core.cost.Price;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.kubelet.Machines;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.scaler.nodes.provider.aws.Moto.Answer;
import dev.trimtab.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real controller on a real control plane, with moto for AWS, started as Cluster Autoscaler's example starts it. */
@Tag("native")
class AwsIT {
    private static final String CLUSTER_TAG = "k8s.io/cluster-autoscaler/prod";

    /** Only the image differs from Cluster Autoscaler's pod. */
    private static final String INSTALLED = """
    {apiVersion: v1, kind: ServiceAccount, metadata: {name: cluster-autoscaler, namespace: kube-system}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: cluster-autoscaler-1, namespace: kube-system}
    spec:
      serviceAccountName: cluster-autoscaler
      schedulingGates: [{name: example.com/runs-elsewhere}]
      containers: [{name: cluster-autoscaler, image: example.com/ours:1, command: [./cluster-autoscaler]}]
    """;

    @AutoClose
    Moto moto;

    @AutoClose
    final TestCluster cluster = TestCluster.start(
            new SandboxOptions().withoutCrds().withoutResourceMetrics().withoutHpaController());

    final Set<String> registered = new HashSet<>();

    @Test
    void aGroupGrowsFromZeroAndLosesOnlyItsIdleInstancesAndTheCheapestIsPassedOverWhenItIsSoldOut() throws IOException {
        moto = new Moto();
        Map<String, String> tags = Map.of(Moto.DISCOVERED, "true", CLUSTER_TAG, "owned");
        moto.addGroup("workers", "m5.xlarge", 0, tags, _ -> {});
        moto.addGroup(
                "scarce",
                "m6a.xlarge",
                0,
                ImmutableMap.<String, String>builder()
                        .putAll(tags)
                        .put(Price.ANNOTATION, "0.01")
                        .buildOrThrow(),
                _ -> {});
        moto.answer("GetProducts", Answer.price(0.192));
        sellOut("scarce");
        ControllerProcess controller = launch();
        cluster.await(
                "the price",
                () -> assertThat(controller.decisions())
                        .anyMatch(decision -> decision.message().contains("0.192 an hour, as the provider reports")));

        cluster.apply(TestCluster.deployment("web", 3, "{requests: {cpu: 3}}"));
        awaitInstances(3);
        cluster.awaitReadyPods("default", "app=web", 3);
        assertThat(controller.decisions())
                .anyMatch(decision -> decision.message().contains("group scarce")
                        && decision.message().contains("sufficient capacity"));

        cluster.apply(TestCluster.deployment("web", 1, "{requests: {cpu: 3}}"));
        JsonNode staying = cluster.awaitReadyPods("default", "app=web", 1).getFirst();
        awaitInstances(1);
        assertThat(moto.instances("workers"))
                .containsExactly(staying.at("/spec/nodeName").asText());
        assertThat(moto.calls("TerminateInstanceInAutoScalingGroup")).hasSize(2);
        assertThat(moto.calls("SetDesiredCapacity"))
                .filteredOn(call -> call.contains("=scarce"))
                .last()
                .asString()
                .contains("DesiredCapacity=0");

        controller.stop();
        assertThat(controller.log()).doesNotContain("ERROR", "forbidden", "the-secret-key");
        String policy = Files.readString(Path.of("docs/aws.md"));
        assertThat(moto.actions())
                .contains("AssumeRole")
                .filteredOn(action -> !action.equals("AssumeRole"))
                .allSatisfy(action -> assertThat(policy).contains(":" + action + "\""));
    }

    private ControllerProcess launch() {
        cluster.apply(INSTALLED);
        cluster.apply(cluster.trimtab("manifests", "--scalers=nodes", "--rights-for=cluster-autoscaler"));
        Map<String, String> environment = new HashMap<>(moto.environment());
        environment.put("HOSTNAME", "cluster-autoscaler-1");
        // The example's root file system is read-only.
        environment.put("QUARKUS_VERTX_CACHE_DIRECTORY", "/dev/null/cache");
        return cluster.launchController(
                        environment,
                        "--scalers=nodes",
                        "--kubeconfig=" + cluster.sandbox().kubeconfigOf("kube-system", "cluster-autoscaler"),
                        "--v=4",
                        "--stderrthreshold=info",
                        "--cloud-provider=aws",
                        "--skip-nodes-with-local-storage=false",
                        "--expander=price",
                        "--node-group-auto-discovery=asg:tag=" + Moto.DISCOVERED + "," + CLUSTER_TAG,
                        "--scan-interval=1s",
                        "--scale-down-unneeded-time=1s",
                        "--scale-down-delay-after-add=1s",
                        "--scale-down-delay-after-failure=1s",
                        "--unremovable-node-recheck-timeout=1s",
                        "--node-delete-delay-after-taint=0s")
                .awaitReady();
    }

    /** As AWS does, the group accepts any target and launches nothing. */
    private void sellOut(String group) {
        AtomicReference<String> target = new AtomicReference<>("0");
        moto.script("SetDesiredCapacity", request -> {
            if (!request.contains("=" + group)) {
                return Optional.empty();
            }
            target.set(request.replaceFirst(".*&DesiredCapacity=(\\d+).*", "$1"));
            return Optional.of(Answer.result("SetDesiredCapacity", ""));
        });
        moto.rewrite(reply -> reply.replaceFirst(
                "(?s)(<AutoScalingGroupName>" + group + "<.*?<DesiredCapacity>)0", "$1" + target.get()));
        moto.script(
                "DescribeScalingActivities",
                request -> Optional.of(Answer.launch("Failed", "", Instant.now()))
                        .filter(_ -> request.contains("=" + group)));
    }

    /** Meanwhile, each instance registers as a Node of its name, and goes with it. */
    private void awaitInstances(int count) {
        cluster.await(count + " instances", () -> {
            List<String> instances = moto.instances("workers");
            Machines machines = cluster.sandbox().machines();
            instances.stream()
                    .filter(registered::add)
                    .forEach(id ->
                            machines.add(SandboxMachine.named(id).withProviderId("aws:///" + Moto.ZONE + "/" + id)));
            List.copyOf(registered).stream()
                    .filter(id -> !instances.contains(id) && registered.remove(id))
                    .forEach(machines::remove);
            assertThat(instances).hasSize(count);
        });
    }
}
