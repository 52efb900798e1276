package dev.trimtab.installed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.cluster.connection.Kubeconfig;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.Tool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A throw-away cluster with real kubelets, seen as its administrator sees it. {@code ./trimtab test --cluster} names it. */
final class Outside extends Kube {
    static final String NAMESPACE = "trimtab-e2e";
    static final String IMAGE = System.getProperty("e2e.image");
    static final boolean SHORT = Boolean.getBoolean("e2e.short");
    static final Path KUBECONFIG = Path.of(System.getProperty("e2e.kubeconfig"));

    /** An emulated node is slow. */
    private static final Duration PATIENCE = Duration.ofMinutes(8);

    private static final String PODS = "app.kubernetes.io/name=trimtab";

    final Tool kubectl = Tool.kubectl().on(KUBECONFIG);

    Outside() {
        super(new Kubeconfig("--cluster", KUBECONFIG, null, System.getenv())
                .connect()
                .api(EventLoops.of(1))
                .reached());
    }

    /** The tests delete what they find, so they keep away from a cluster that is in use. */
    void requireUnused() {
        assertThat(list("Deployment", "", PODS))
                .as("Trimtab is installed in this cluster already")
                .isEmpty();
        assertThat(get("Namespace", NAMESPACE).isMissingNode())
                .as("namespace %s is absent", NAMESPACE)
                .isTrue();
        await(
                "the cluster's metrics-server",
                () -> assertThat(api().get("/apis/metrics.k8s.io/v1beta1/nodes")
                                .body()
                                .path("items"))
                        .isNotEmpty());
    }

    /** A Deployment whose one container, {@code main}, runs a script in the shell of Trimtab's own image. */
    static String workload(String name, int replicas, String resources, String script) {
        return """
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata: {namespace: %1$s, name: %2$s}
                spec:
                  replicas: %3$d
                  selector: {matchLabels: {app: %2$s}}
                  template:
                    metadata: {labels: {app: %2$s}}
                    spec:
                      terminationGracePeriodSeconds: 1
                      containers:
                        - {name: main, image: "%4$s", imagePullPolicy: IfNotPresent, resources: %5$s, command: [/bin/sh, -c, %6$s]}
                """.formatted(NAMESPACE, name, replicas, IMAGE, resources, Json.tree(script));
    }

    static String object(String apiVersion, String kind, String name, String spec) {
        return "---\n{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}, spec: %s}\n"
                .formatted(apiVersion, kind, NAMESPACE, name, spec);
    }

    JsonNode named(String kind, String name) {
        return get(kind, NAMESPACE + "/" + name);
    }

    List<JsonNode> podsOf(String app) {
        return list("Pod", NAMESPACE, "app=" + app);
    }

    List<JsonNode> replicas() {
        return list("Pod", "kube-system", PODS);
    }

    String leader() {
        return Fields.annotations(get("Lease", "kube-system/trimtab")).getOrDefault("trimtab.dev/pod", "");
    }

    void awaitRollout() {
        await("two ready replicas, one of which leads", () -> {
            JsonNode deployment = get("Deployment", "kube-system/trimtab");
            assertThat(deployment.at("/status/observedGeneration")).isEqualTo(deployment.at("/metadata/generation"));
            assertThat(deployment.at("/status/updatedReplicas").asInt()).isEqualTo(2);
            assertThat(replicas())
                    .hasSize(2)
                    .allMatch(pod -> holds(pod, "Ready"))
                    .anyMatch(pod -> Fields.key(pod).toString().equals(leader()));
        });
    }

    void await(String what, ThrowingRunnable assertion) {
        long began = System.nanoTime();
        try {
            Awaitility.await(what)
                    .atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofSeconds(2))
                    .pollInSameThread()
                    .ignoreExceptions()
                    .untilAsserted(assertion);
        } catch (RuntimeException e) {
            throw new AssertionError(
                    e.getMessage() + "\n"
                            + kubectl.run("get", "nodes,pods", "-A").out()
                            + kubectl.run("get", "events", "-A", "--field-selector=type=Warning")
                                    .out()
                            + kubectl.run("logs", "-n", "kube-system", "-l", PODS, "--tail=40")
                                    .out(),
                    e);
        }
        System.out.printf(
                "%s: %d s%n", what, Duration.ofNanos(System.nanoTime() - began).toSeconds());
    }
}
