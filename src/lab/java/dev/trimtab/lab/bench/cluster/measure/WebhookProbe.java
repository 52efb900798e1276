package dev.trimtab.lab.bench.cluster.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Range;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.bench.cluster.load.Parallel;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * Sends pods to the registered webhook over one connection, as the API server would, and times the answers. A request
 * follows 2 ms after the answer to the last, so that the probe leaves the cores to what it measures.
 */
final class WebhookProbe {
    private static final Duration GAP = Duration.ofMillis(2);
    private static final int WARM_UP = 3_000;

    private record Answer(Instant sent, double millis) {}

    private final URI address;
    private final SSLSocketFactory sockets;
    private final List<byte[]> reviews;
    private final List<Answer> answers = new ArrayList<>();

    WebhookProbe(Contender trial) {
        JsonNode client = trial.testbed().kube().list(Query.all(Kind.MUTATING_WEBHOOKS)).stream()
                .findFirst()
                .orElseThrow(() -> new Failure("no webhook is registered"))
                .at("/webhooks/0/clientConfig");
        address = URI.create(client.path("url").asText());
        sockets = trusting(client.path("caBundle").asText());
        reviews = IntStream.range(0, trial.population().size())
                .mapToObj(workload -> review(trial.population().newPod(workload, 0)))
                .toList();
        IntStream.range(0, WARM_UP).forEach(this::ask);
    }

    /** For the first probe of a run, whose own code would else be compiled while it measures, on the same cores. */
    WebhookProbe warmedUp(Duration span) {
        Instant end = Instant.now().plus(span);
        for (int number = 0; Instant.now().isBefore(end); number++) {
            ask(number);
        }
        return this;
    }

    /** Probes for as long as the work lasts. */
    WebhookProbe during(Runnable work) {
        CompletableFuture<Void> working = CompletableFuture.runAsync(
                work, task -> Thread.ofPlatform().daemon().start(task));
        while (!working.isDone()) {
            answers.add(ask(answers.size()));
            Contender.pause(GAP);
        }
        Parallel.join(working);
        return this;
    }

    double median() {
        return Contender.percentile(50, answers.stream().map(Answer::millis).toList());
    }

    double percentile99() {
        return percentile99(Range.all()).orElseThrow();
    }

    /** Empty if no review was sent in that time. */
    Optional<Double> percentile99(Range<Instant> during) {
        return Optional.of(answers.stream()
                        .filter(answer -> during.contains(answer.sent()))
                        .map(Answer::millis)
                        .toList())
                .filter(millis -> !millis.isEmpty())
                .map(millis -> Contender.percentile(99, millis));
    }

    private Answer ask(int number) {
        try {
            HttpsURLConnection connection = (HttpsURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
            connection.setSSLSocketFactory(sockets);
            connection.setRequestProperty("Content-Type", ApiServer.JSON);
            connection.setReadTimeout(30_000);
            connection.setDoOutput(true);
            Instant sent = Instant.now();
            long start = System.nanoTime();
            connection.getOutputStream().write(reviews.get(number % reviews.size()));
            try (InputStream reply = connection.getInputStream()) {
                byte[] body = reply.readAllBytes();
                double millis = (System.nanoTime() - start) / 1e6;
                if (!Json.MAPPER.readTree(body).at("/response/patch").isTextual()) {
                    throw new Failure("the webhook did not size a pod: " + new String(body, UTF_8));
                }
                return new Answer(sent, millis);
            }
        } catch (IOException e) {
            throw new Failure("the webhook at " + address + " failed: " + e.getMessage(), e);
        }
    }

    private static byte[] review(ObjectNode pod) {
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        ObjectNode request = review.putObject("request")
                .put("uid", UUID.randomUUID().toString())
                .put("operation", "CREATE")
                .put("namespace", Fields.key(pod).namespace());
        request.putObject("kind").put("group", "").put("version", "v1").put("kind", "Pod");
        request.putObject("resource").put("group", "").put("version", "v1").put("resource", "pods");
        request.set("requestKind", request.path("kind"));
        request.set("requestResource", request.path("resource"));
        request.set("object", pod);
        return review.toString().getBytes(UTF_8);
    }

    private static SSLSocketFactory trusting(String authorityData) {
        try {
            return SSLUtils.sslContext(null, SSLUtils.trustManagers(authorityData, null, false, null, null))
                    .getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure("cannot read the webhook's caBundle: " + e.getMessage(), e);
        }
    }
}
