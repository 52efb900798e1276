package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.explain.ExplainRoute;
import dev.trimtab.platform.reporting.explain.ExplanationText;
import dev.trimtab.platform.reporting.explain.Subjects;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Asks the running controller why an object is as it is. */
@RegisterForReflection
@Command(name = "explain", description = "Say why a pod, node, workload or scaler object is as it is.")
final class ExplainCommand implements Runnable {
    private static final int PATIENCE_MILLIS = 15_000;

    private record Answer(JsonNode decisions, Set<String> observing) {}

    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Parameters(
            arity = "1..2",
            paramLabel = "KIND/NAME",
            description =
                    "As for kubectl: pod/web-0, node/worker-3, deploy/web, vpa/web. Also nodegroup/ID and scaler/nodes.")
    List<String> object;

    @Option(
            names = {"-n", "--namespace"},
            description = "The object's namespace. Otherwise the kubeconfig's, or default.")
    @Nullable
    String namespace;

    @Option(
            names = {"-o", "--output"},
            defaultValue = "text",
            description = "text or json.")
    Format output;

    @Option(
            names = "--server",
            paramLabel = "URL",
            description =
                    "The controller's HTTP port, such as http://127.0.0.1:8085. Otherwise the leader is found through the API server.")
    @Nullable
    URI server;

    @Option(names = "--trimtab-namespace", defaultValue = "kube-system", description = "Where Trimtab's Lease lives.")
    String ownNamespace;

    @Override
    public void run() {
        String[] parts = String.join("/", object).split("/", 2);
        if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw new BadInput("'" + String.join(" ", object) + "' is not KIND/NAME, such as deploy/web");
        }
        URI given = server;
        if (given != null) {
            if (!"http".equals(given.getScheme()) || given.getHost() == null) {
                throw new BadInput("--server: '" + given + "' is not an address such as http://127.0.0.1:8085");
            }
            Ref.Id id = Subjects.identify(parts[0], Objects.requireNonNullElse(namespace, "default"), parts[1]);
            print(id, ask(given, id));
            return;
        }
        ClusterOptions.Session session = cluster.open();
        Ref.Id id = Subjects.identify(
                parts[0],
                Objects.requireNonNullElse(namespace, session.connection().namespace()),
                parts[1]);
        try (KubernetesClient client =
                session.connection().client(session.vertx()).build()) {
            print(id, LeaderConnection.use(client, ownNamespace, leader -> ask(leader, id)));
        }
    }

    private static Answer ask(URI server, Ref.Id id) {
        String query = Query.parameter("kind", id.kind())
                + Query.parameter("namespace", id.key().namespace())
                + Query.parameter("name", id.key().name());
        try {
            HttpURLConnection connection = (HttpURLConnection)
                    server.resolve("/api/explain?" + query.substring(1)).toURL().openConnection(Proxy.NO_PROXY);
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
                case 404 -> throw new BadInput(body.path("message").asText());
                default ->
                    throw new Failure(server + ": " + body.path("message").asText());
            };
        } catch (IOException e) {
            throw new Failure("cannot reach Trimtab at " + server + ": " + e.getMessage(), e);
        }
    }

    private void print(Ref.Id id, Answer answer) {
        PrintWriter out = spec.commandLine().getOut();
        out.print(
                switch (output) {
                    case JSON -> answer.decisions().toPrettyString() + "\n";
                    case TEXT ->
                        ExplanationText.render(
                                id,
                                Fields.list(answer.decisions(), decision -> Json.bind(decision, DecisionJson.class)),
                                answer.observing(),
                                Instant.now());
                });
        out.flush();
    }
}
