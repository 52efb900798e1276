package dev.trimtab.lab.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.lab.sandbox.kubelet.Behaviours;
import dev.trimtab.lab.sandbox.kubelet.Kubelets;
import dev.trimtab.lab.sandbox.kubelet.Machines;
import dev.trimtab.lab.sandbox.metrics.MetricsServer;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Shipped;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/** A running cluster with no nodes yet. Closing it, or the end of this process, removes every trace of it. */
public final class Sandbox implements AutoCloseable {
    private final Workspace workspace;
    private final Deque<Runnable> cleanUps;
    private final ControlPlane plane;
    private final Vertx vertx;
    private final KubernetesClient client;
    private final Kube kube;
    private final Cluster cluster;
    private final Machines machines;
    private final Kubelets kubelets;
    private final MetricsServer metrics;

    private Sandbox(Workspace workspace, Deque<Runnable> cleanUps, SandboxOptions options) {
        this.workspace = workspace;
        this.cleanUps = cleanUps;
        plane = new ControlPlane(workspace, Programs.ofThisMachine(), options.plane());
        Vertx loops = EventLoops.of(2);
        vertx = loops;
        cleanUps.push(() -> {
            var _ = loops.close();
        });
        client = plane.client(Account.ADMIN, vertx);
        kube = new Kube(new ApiServer(client));
        cluster = new Cluster(new ApiServer(plane.client(Account.SANDBOX, vertx)));
        cleanUps.push(cluster::close);
        machines = new Machines(new Kube(cluster.api()));
        awaitApiServer();

        Informer<JsonNode> pods = cluster.watch(Query.all(Kind.POD), pod -> pod);
        Behaviours behaviours = new Behaviours(cluster);
        kubelets = new Kubelets(cluster.api(), pods, behaviours);
        cleanUps.push(kubelets::close);
        kubelets.start();
        metrics = new MetricsServer(vertx, plane, cluster, pods, behaviours);
        // The garbage collector and the HPA controller look for new APIs only twice a minute, so these go first.
        if (options.crds()) {
            installCrds();
        }
        if (options.resourceMetrics()) {
            metrics.serveResources();
        }
        plane.startControllers();
        plane.await(
                "the controller manager",
                () -> !kube.get("ServiceAccount", "default").isMissingNode());
    }

    /** Returns once the cluster works. Throws {@link Failure}, and leaves nothing behind, if it cannot be started. */
    public static Sandbox start(SandboxOptions options) {
        Workspace workspace = new Workspace();
        Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>(List.of(workspace::close));
        try {
            return new Sandbox(workspace, cleanUps, options);
        } catch (RuntimeException e) {
            runAll(cleanUps);
            throw e;
        }
    }

    public Kube kube() {
        return kube;
    }

    /** A typed client with the same rights as {@link #kube}. */
    public KubernetesClient client() {
        return client;
    }

    /** Informers and calls under the sandbox's own account, for stand-ins. */
    public Cluster cluster() {
        return cluster;
    }

    /** For stand-ins that serve HTTP. It is closed with the sandbox. */
    public Vertx vertx() {
        return vertx;
    }

    public Machines machines() {
        return machines;
    }

    public Kubelets kubelets() {
        return kubelets;
    }

    public MetricsServer metrics() {
        return metrics;
    }

    public ControlPlane plane() {
        return plane;
    }

    /** For files, free ports and further programs, which all end with the sandbox. */
    public Workspace workspace() {
        return workspace;
    }

    /** An administrator's. */
    public Path kubeconfig() {
        return plane.kubeconfig(Account.ADMIN);
    }

    /** A kubeconfig with a token of a ServiceAccount, which must exist. */
    public Path kubeconfigOf(String namespace, String serviceAccount) {
        ObjectNode request = Json.object();
        request.putObject("spec").put("expirationSeconds", Duration.ofDays(1).toSeconds());
        JsonNode issued = kube.send(
                "POST",
                kube.path("ServiceAccount", namespace + "/" + serviceAccount) + "/token",
                ApiServer.JSON,
                request);
        return plane.writeKubeconfig(
                namespace + "." + serviceAccount,
                plane.address(),
                issued.at("/status/token").asText());
    }

    public void installCrds() {
        plane.define(kube, Json.documents(Shipped.crds()));
    }

    /** Kills the API server and starts it again. For a longer outage, use {@link #plane} and {@link #awaitApiServer}. */
    public void restartApiServer() {
        plane.killApiServer();
        plane.startApiServer();
        awaitApiServer();
    }

    public void awaitApiServer() {
        plane.awaitApiServer(client);
    }

    /** Runs when the sandbox is closed, before anything else is stopped. */
    public void onClose(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    @Override
    public void close() {
        runAll(cleanUps);
    }

    private static void runAll(Deque<Runnable> cleanUps) {
        for (Runnable step = cleanUps.poll(); step != null; step = cleanUps.poll()) {
            step.run();
        }
    }
}
