package dev.trimtab.platform.cluster.connection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A kubeconfig's credential plug-in. The client would read its prompts on standard error as part of its answer. */
record ExecPlugin(ExecConfig exec, Cluster cluster, Path folder) {
    private static final int LARGEST_ANSWER = 1 << 20;

    /** Runs the plug-in now, and again whenever its token is due. Throws {@link Failure}. */
    void authenticate(Config config, InstantSource clock) {
        JsonNode first = run();
        if (first.hasNonNull("clientCertificateData")) {
            config.setClientCertData(first.path("clientCertificateData").asText());
            config.setClientKeyData(first.path("clientKeyData").asText());
            config.setClientKeyAlgo(Config.getKeyAlgorithm(null, config.getClientKeyData()));
        }
        config.setOauthTokenProvider(new RenewedToken(token(first), () -> token(run()), clock));
    }

    private RenewedToken.Token token(JsonNode status) {
        try {
            String end = status.path("expirationTimestamp").asText("");
            return new RenewedToken.Token(status.path("token").asText(""), end.isEmpty() ? null : Instant.parse(end));
        } catch (DateTimeException _) {
            throw failure("gave an expirationTimestamp that is no time");
        }
    }

    private JsonNode run() {
        List<String> command = new ArrayList<>(exec.getArgs());
        command.addFirst(
                exec.getCommand().contains("/")
                        ? folder.resolve(exec.getCommand()).toString()
                        : exec.getCommand());
        boolean interactive = Optional.ofNullable(System.console())
                        .filter(Console::isTerminal)
                        .isPresent()
                && !"Never".equals(exec.getInteractiveMode());
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .redirectInput(interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
        exec.getEnv()
                .forEach(variable ->
                        builder.environment().put(variable.getName(), Strings.nullToEmpty(variable.getValue())));
        builder.environment().put("KUBERNETES_EXEC_INFO", request(interactive).toString());
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            byte[] answer;
            try (InputStream output = process.getInputStream()) {
                answer = output.readNBytes(LARGEST_ANSWER);
            }
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw failure("ended with status " + status);
            }
            return credential(answer);
        } catch (IOException _) {
            throw failure("cannot be run. " + Strings.nullToEmpty(exec.getInstallHint()));
        }
    }

    private ObjectNode request(boolean interactive) {
        ObjectNode request =
                Json.object().put("apiVersion", exec.getApiVersion()).put("kind", "ExecCredential");
        ObjectNode spec = request.putObject("spec").put("interactive", interactive);
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
            ObjectNode described = Json.MAPPER.valueToTree(cluster);
            described
                    .path("extensions")
                    .valueStream()
                    .filter(extension -> extension.path("name").asText().equals("client.authentication.k8s.io/exec"))
                    .forEach(extension -> described.set("config", extension.path("extension")));
            spec.set("cluster", described.without("extensions"));
        }
        return request;
    }

    /** The parser's message would quote the credential. */
    private JsonNode credential(byte[] answer) {
        try {
            JsonNode status = Json.MAPPER.readTree(answer).path("status");
            if (status.hasNonNull("token") || status.hasNonNull("clientCertificateData")) {
                return status;
            }
        } catch (IOException _) {
            // Reported below.
        }
        throw failure("printed no ExecCredential with a token or a certificate");
    }

    private Failure failure(String what) {
        return new Failure("the kubeconfig's exec plug-in " + exec.getCommand() + " " + what.strip());
    }
}
