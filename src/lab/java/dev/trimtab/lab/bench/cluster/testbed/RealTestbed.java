package dev.trimtab.lab.bench.cluster.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.metrics.Aggregated;
import dev.trimtab.lab.sandbox.metrics.MetricsApi;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.plane.PlaneAuthorities;
import dev.trimtab.lab.sandbox.plane.PlaneOptions;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Shipped;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** etcd and kube-apiserver. If yielding they run at a low priority, since in production they would not share the controller's cores. */
public final class RealTestbed implements Testbed {
    /** The rate that Trimtab has by default, and that upstream's programs are given. */
    public static final int REQUESTS_A_SECOND = 50;

    private final Workspace workspace = new Workspace();
    private final Vertx vertx = EventLoops.of(2);
    private final AuditLog audit = new AuditLog(workspace);
    private final ControlPlane plane;
    private final KubernetesClient client;
    private final Kube kube;

    public RealTestbed(MetricsApi usage, boolean yielding) {
        try {
            List<String> apiServer = new ArrayList<>(audit.flags());
            apiServer.add("--permit-port-sharing");
            List<String> hpaController = List.of(
                    "--horizontal-pod-autoscaler-sync-period=15s",
                    "--kube-api-qps=" + REQUESTS_A_SECOND,
                    "--kube-api-burst=" + 2 * REQUESTS_A_SECOND);
            plane = new ControlPlane(
                    workspace,
                    Programs.ofThisMachine(),
                    new PlaneOptions(
                            List.of("horizontalpodautoscaling"), false, yielding, apiServer, hpaController, List.of()));
            client = plane.client(Account.ADMIN, vertx);
            kube = new Kube(new ApiServer(client));
            plane.awaitApiServer(client);
            List<JsonNode> crds = new ArrayList<>(Json.documents(Shipped.crds()));
            CLUSTER_API.all().forEach(kind -> crds.addAll(Json.documents(CLUSTER_API.definition(kind))));
            plane.define(kube, crds);
            new Aggregated(vertx, plane, kube).register(usage);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public Kube kube() {
        return kube;
    }

    @Override
    public Path kubeconfig() {
        return plane.kubeconfig(Account.TRIMTAB);
    }

    @Override
    public PlaneAuthorities trust() {
        return plane.trust();
    }

    /** Most kinds take their status only in a second request. */
    @Override
    public String create(Kind kind, ObjectNode object) {
        Key key = Fields.key(object);
        ObjectNode stored = (ObjectNode) kube.send("POST", kind.path(key.namespace()), ApiServer.JSON, object);
        if (object.has("status")
                && !kind.equals(Kind.NODE)
                && !stored.path("status").equals(object.path("status"))) {
            stored.withObjectProperty("status").setAll(object.withObjectProperty("status"));
            stored.withObjectProperty("metadata").remove("managedFields");
            kube.send("PUT", kind.path(key) + "/status", ApiServer.JSON, stored);
        }
        return Fields.uid(stored);
    }

    @Override
    public void bind(Key pod, String node) {
        ObjectNode binding = new Kind("v1", "Binding", "bindings").blank(pod);
        binding.putObject("target").put("name", node);
        kube.send("POST", Kind.POD.path(pod) + "/binding", ApiServer.JSON, binding);
    }

    @Override
    public List<Request> requests(Account account, Instant since) {
        return audit.read().stream()
                .filter(request -> request.user().equals(account.user())
                        && !request.received().isBefore(since))
                .toList();
    }

    /** A new API server remembers no earlier version from which a watch could resume. */
    @Override
    public void expireWatches() {
        plane.replaceApiServer();
        plane.awaitApiServer(client);
    }

    @Override
    public Optional<ControlPlane> plane() {
        return Optional.of(plane);
    }

    @Override
    public void close() {
        workspace.close();
        var _ = vertx.close();
    }
}
