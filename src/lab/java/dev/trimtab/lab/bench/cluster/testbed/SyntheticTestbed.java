package dev.trimtab.lab.bench.cluster.testbed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.metrics.Aggregated;
import dev.trimtab.lab.sandbox.metrics.MetricsApi;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.plane.PlaneAuthorities;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.EventLoops;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.handler.BodyHandler;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** An API server in this process. It speaks HTTPS and the real one's JSON, but calls no webhook and checks nothing. */
public final class SyntheticTestbed implements Testbed {
    private final Workspace workspace = new Workspace();
    private final Vertx vertx = EventLoops.of(2);
    private final PlaneAuthorities trust = PlaneAuthorities.create(Instant.now());
    private final SyntheticStore store = new SyntheticStore();
    private final Queue<Request> log = new ConcurrentLinkedQueue<>();
    private final SyntheticApi api;
    private final Path kubeconfig;
    private final Kube kube;

    public SyntheticTestbed(MetricsApi usage) {
        api = new SyntheticApi(vertx, store, usage, request -> {
            if (!request.user().equals(Account.ADMIN.user())) {
                log.add(request);
            }
        });
        Router router = Router.router(vertx);
        router.route().handler(BodyHandler.create(false)).blockingHandler(api::handle, false);
        int port = Aggregated.listen(
                vertx,
                Aggregated.options(trust.cluster().issue("CN=synthetic", List.of("127.0.0.1"), Instant.now())),
                router);
        String address = "https://127.0.0.1:" + port;
        kubeconfig = workspace.write("synthetic.kubeconfig", trust.kubeconfig(address, Account.TRIMTAB.user()));
        kube = new Kube(new ApiServer(trust.client(address, Account.ADMIN.user(), vertx)));
        create(Kind.NAMESPACE, Kind.NAMESPACE.blank(Key.clusterWide("default")));
        create(Kind.NAMESPACE, Kind.NAMESPACE.blank(Key.clusterWide("kube-system")));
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
        return kubeconfig;
    }

    @Override
    public PlaneAuthorities trust() {
        return trust;
    }

    @Override
    public String create(Kind kind, ObjectNode object) {
        return Fields.uid(store.put(kind.path(""), object));
    }

    @Override
    public void bind(Key pod, String node) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("nodeName", node);
        kube.send("PATCH", Kind.POD.path(pod), Patch.merge(patch).contentType(), patch);
    }

    @Override
    public List<Request> requests(Account account, Instant since) {
        return log.stream()
                .filter(request -> request.user().equals(account.user())
                        && !request.received().isBefore(since))
                .toList();
    }

    @Override
    public void expireWatches() {
        api.expireWatches();
    }

    @Override
    public Optional<ControlPlane> plane() {
        return Optional.empty();
    }

    @Override
    public void close() {
        workspace.close();
        var _ = vertx.close();
    }
}
