package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.explain.ExplainRoute;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How {@code explain} and {@code status} reach the running controller. */
@RegisterForReflection
final class ControllerOptions {
    private static final int PATIENCE_MILLIS = 15_000;

    /** The scalers are those whose actions were only observed. */
    record Answer(JsonNode body, Set<String> observedScalers) {}

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--server",
            paramLabel = "URL",
            description =
                    "The controller's HTTP port, such as http://127.0.0.1:8085. Otherwise the leader is found through the API server.")
    @Nullable
    URI server;

    @Option(names = "--trimtab-namespace", description = "Where Trimtab's Lease lives. Otherwise it is looked for.")
    @Nullable
    String ownNamespace;

    /** The function makes the path and query from the kubeconfig's namespace. */
    Answer ask(UnaryOperator<String> path) {
        URI given = server;
        if (given != null) {
            if (!"http".equals(given.getScheme()) || given.getHost() == null) {
                throw new BadInput("--server: '" + given + "' is not an address such as http://127.0.0.1:8085");
            }
            return get(given, path.apply("default"));
        }
        ClusterOptions.Session session = cluster.open();
        String namespace = ownNamespace != null ? ownNamespace : Leader.namespace(session.api());
        try (KubernetesClient client =
                session.connection().client(session.vertx()).build()) {
            return LeaderConnection.use(
                    client,
                    namespace,
                    leader -> get(leader, path.apply(session.connection().namespace())));
        }
    }

    private static Answer get(URI server, String path) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) server.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(PATIENCE_MILLIS);
            connection.setReadTimeout(PATIENCE_MILLIS);
            connection.setInstanceFollowRedirects(false);
            int status = connection.getResponseCode();
            if (!ApiServer.JSON.equals(connection.getContentType())) {
                throw new Failure(server + " answered with HTTP " + status + ", and not as Trimtab does");
            }
            JsonNode body =
                    Json.MAPPER.readTree(status == 200 ? connection.getInputStream() : connection.getErrorStream());
            return switch (status) {
                case 200 ->
                    new Answer(
                            body,
                            Set.copyOf(Splitter.on(',')
                                    .splitToList(Strings.nullToEmpty(
                                            connection.getHeaderField(ExplainRoute.OBSERVING_HEADER)))));
                case 400, 404 -> throw new BadInput(body.path("message").asText());
                default ->
                    throw new Failure(server + ": " + body.path("message").asText());
            };
        } catch (IOException e) {
            throw new Failure("cannot reach Trimtab at " + server + ": " + e.getMessage(), e);
        }
    }
}
