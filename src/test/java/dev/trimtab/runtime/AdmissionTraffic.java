package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.testing.TestCluster;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemTrustOptions;
import java.io.UncheckedIOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Creates pods of a VPA as dry runs, five a second. From outside the cluster only the leader is registered, so it also
 * shakes hands with each replica, trusting only what the webhook's configuration publishes at that moment.
 */
final class AdmissionTraffic {
    static final String APP = "sized";
    static final String RECOMMENDED = "300m";

    /** The CPU request that each pod came back with. */
    final List<String> requests = Collections.synchronizedList(new ArrayList<>());

    /** By port, the CAs that have signed what was served there. */
    final Map<Integer, Set<String>> signers = new ConcurrentHashMap<>();

    private final TestCluster cluster;
    private final CompletableFuture<Void> running;
    private volatile boolean stopped;

    /** Returns once the webhook works. */
    AdmissionTraffic(TestCluster cluster, List<ControllerProcess> replicas) {
        this.cluster = cluster;
        JsonNode running = cluster.awaitReadyPods("default", "app=" + APP, 1).getFirst();
        ObjectNode pod = Kind.POD.blank(new Key("default", "dry-run"));
        pod.withObject("/metadata").set("labels", running.at("/metadata/labels"));
        pod.withObject("/metadata").set("ownerReferences", running.at("/metadata/ownerReferences"));
        pod.set("spec", cluster.get("Deployment", APP).at("/spec/template/spec"));
        cluster.await("the webhook sizes a pod", () -> assertThat(admit(pod)).isEqualTo(RECOMMENDED));
        this.running = CompletableFuture.runAsync(
                () -> run(pod, replicas), Thread.ofPlatform().daemon()::start);
    }

    /** Throws if a handshake or a creation has failed. */
    void stop() {
        stopped = true;
        running.join();
    }

    boolean failed() {
        return running.isCompletedExceptionally();
    }

    private void run(JsonNode pod, List<ControllerProcess> replicas) {
        for (int round = 0; !stopped; round++) {
            requests.add(admit(pod));
            if (round % 5 == 0) {
                replicas.forEach(replica -> shakeHands(replica.httpsPort()));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
        }
    }

    private String admit(JsonNode pod) {
        return cluster.send("POST", Kind.POD.path("default") + "?dryRun=All", ApiServer.JSON, pod)
                .at("/spec/containers/0/resources/requests/cpu")
                .asText();
    }

    private void shakeHands(int port) {
        byte[] bundle = Base64.getDecoder()
                .decode(cluster.get("MutatingWebhookConfiguration", "trimtab")
                        .at("/webhooks/0/clientConfig/caBundle")
                        .asText());
        NetClient client = cluster.sandbox()
                .vertx()
                .createNetClient(new NetClientOptions()
                        .setSsl(true)
                        .setHostnameVerificationAlgorithm("HTTPS")
                        .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(bundle))));
        try {
            NetSocket socket = client.connect(port, "localhost")
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            X509Certificate served = (X509Certificate) socket.peerCertificates().getFirst();
            signers.computeIfAbsent(port, _ -> ConcurrentHashMap.newKeySet())
                    .add(served.getIssuerX500Principal().getName());
        } catch (SSLPeerUnverifiedException e) {
            throw new UncheckedIOException(e);
        } finally {
            var _ = client.close();
        }
    }
}
