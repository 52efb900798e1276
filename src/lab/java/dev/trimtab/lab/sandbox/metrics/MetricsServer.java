package dev.trimtab.lab.sandbox.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.kubelet.Behaviours;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import io.vertx.core.Vertx;

/** The sandbox's three metrics APIs, each registered when it is first wanted. */
public final class MetricsServer {
    private final Aggregated server;
    private final ResourceMetrics resources;
    private final CustomMetrics custom;
    private final ExternalMetrics external = new ExternalMetrics();

    public MetricsServer(
            Vertx vertx, ControlPlane plane, Cluster cluster, Informer<JsonNode> pods, Behaviours behaviours) {
        this.server = new Aggregated(vertx, plane, new Kube(cluster.api()));
        this.resources = new ResourceMetrics(pods, cluster.watch(Query.all(Kind.NODE), Fields::labels), behaviours);
        this.custom = new CustomMetrics(pods);
    }

    /** Registers {@code metrics.k8s.io}, and waits until the API server passes requests on. */
    public void serveResources() {
        server.register(resources);
    }

    /** Registers {@code custom.metrics.k8s.io} at the first call. */
    public CustomMetrics custom() {
        server.register(custom);
        return custom;
    }

    /** Registers {@code external.metrics.k8s.io} at the first call. A cluster has only one, so Trimtab's gives way. */
    public ExternalMetrics external() {
        server.register(external);
        return external;
    }

    /** While true, each request for metrics is answered with 503. */
    public void setFailing(boolean fail) {
        server.setFailing(fail);
    }
}
