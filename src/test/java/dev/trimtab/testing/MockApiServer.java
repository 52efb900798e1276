package dev.trimtab.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The fabric8 mock server on loopback, answering with a function that a test can swap to inject faults. */
public final class MockApiServer implements AutoCloseable {
    /** One request as it arrived. The path includes the query. */
    public record Call(String method, String path, JsonNode body) {}

    /** Held here because a logger that nobody holds forgets its level. */
    private static final Logger CHATTER = Logger.getLogger(MockWebServer.class.getName());

    private final KubernetesMockServer server;
    private final KubernetesClient client;
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private volatile Function<Call, MockResponse> answers = _ -> status(404, "not found");

    public MockApiServer() {
        CHATTER.setLevel(Level.WARNING);
        server = new KubernetesMockServer(
                new Context(),
                new MockWebServer(),
                new HashMap<>(),
                new Dispatcher() {
                    @Override
                    public MockResponse dispatch(RecordedRequest request) {
                        Call call = new Call(
                                request.getMethod(),
                                request.getPath(),
                                Json.documents(Objects.toString(request.getUtf8Body(), "")).stream()
                                        .findFirst()
                                        .orElseGet(Json::object));
                        calls.add(call);
                        return answers.apply(call);
                    }
                },
                false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        client = server.createClient(builder ->
                builder.editOrNewConfig().withRequestRetryBackoffLimit(10).endConfig());
    }

    public static MockResponse json(Object body) {
        return new MockResponse().setResponseCode(200).setBody(body.toString());
    }

    public static MockResponse status(int code, String message) {
        return json(Json.object().put("kind", "Status").put("code", code).put("message", message))
                .setResponseCode(code);
    }

    public void answer(Function<Call, MockResponse> newAnswers) {
        answers = newAnswers;
    }

    public ApiServer api() {
        return new ApiServer(client);
    }

    public List<Call> calls() {
        return List.copyOf(calls);
    }

    @Override
    public void close() {
        client.close();
        server.destroy();
    }
}
