package dev.trimtab.cli;

import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.reporting.Loopback;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.runtime.LeaderAddress;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.LocalPortForward;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.util.function.Function;

/** Finds the leader through its Lease, and reaches its HTTP port by port-forward, which the cluster's RBAC guards. */
final class LeaderConnection {
    private LeaderConnection() {}

    static <T> T use(KubernetesClient client, String namespace, Function<URI, T> question) {
        Key lease = new Key(namespace, Endpoint.NAME);
        Reply reply = new ApiServer(client).get(Kind.LEASE, lease);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("cannot read Lease " + lease + ": " + reply.problem());
        }
        LeaderAddress leader = LeaderAddress.read(reply.body())
                .orElseThrow(() -> new Failure("nobody holds Lease " + lease
                        + ". Is Trimtab running? For --observe or --leader-elect=false, give --server"));
        Key pod = leader.pod();
        if (pod == null) {
            return question.apply(onThisMachine(leader.http()));
        }
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (LocalPortForward forward = client.pods()
                .inNamespace(pod.namespace())
                .withName(pod.name())
                .portForward(leader.http().getPort(), loopback, 0)) {
            try {
                return question.apply(URI.create(
                        "http://" + HostAndPort.fromParts(loopback.getHostAddress(), forward.getLocalPort())));
            } catch (Failure e) {
                throw forward.getServerThrowables().stream()
                        .findFirst()
                        .map(cause -> cannotForward(pod, cause))
                        .orElse(e);
            }
        } catch (IOException | KubernetesClientException e) {
            throw cannotForward(pod, e);
        }
    }

    /** An address that comes from the cluster is only ever tried on loopback, where alone it would be answered. */
    private static URI onThisMachine(HostAndPort http) {
        if (!Loopback.isLoopback(http.getHost()) && !http.getHost().equals("0.0.0.0")) {
            throw new Failure("the leader runs outside the cluster, at " + http
                    + ", and answers only callers on its own machine; give --server there");
        }
        return URI.create("http://"
                + (http.getHost().equals("0.0.0.0") ? HostAndPort.fromParts("127.0.0.1", http.getPort()) : http));
    }

    private static Failure cannotForward(Key pod, Throwable cause) {
        return new Failure(
                "cannot port-forward to the leader, pod " + pod + " (it takes get and create on pods/portforward): "
                        + cause.getMessage(),
                cause);
    }
}
