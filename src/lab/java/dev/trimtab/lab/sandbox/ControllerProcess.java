package dev.trimtab.lab.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** {@code trimtab run} as a process of its own, which knows the sandbox only by its kubeconfig. */
public final class ControllerProcess {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int RETRIES = 20;

    /** The status is 0 if no answer came. */
    public record Page(int status, String body) {}

    private final ChildProcess child;
    private final int httpPort;
    private final int httpsPort;

    /** Starts it and does not wait. The flags come last, so a {@code --kubeconfig} among them wins. */
    public ControllerProcess(Sandbox sandbox, List<String> flags, Map<String, String> environment) {
        this(
                sandbox.workspace(),
                TrimtabProgram.preferred(),
                sandbox.plane().kubeconfig(Account.TRIMTAB),
                flags,
                environment);
    }

    /** The same for any cluster, and for one build of the program. */
    public ControllerProcess(
            Workspace workspace,
            List<String> program,
            Path kubeconfig,
            List<String> flags,
            Map<String, String> environment) {
        httpPort = workspace.freePort();
        httpsPort = workspace.freePort();
        List<String> arguments = new ArrayList<>(program);
        arguments.addAll(List.of(
                "run",
                "--kubeconfig=" + kubeconfig,
                "--external-host=localhost",
                "--http-port=127.0.0.1:" + httpPort,
                "--https-port=" + httpsPort));
        arguments.addAll(flags);
        child = workspace.start("trimtab", arguments, environment);
    }

    public ControllerProcess awaitReady() {
        try {
            Await.until(
                    "the controller to be ready",
                    PATIENCE,
                    () -> !child.alive() || get("/q/health/ready").status() == 200);
        } catch (Failure e) {
            throw new Failure(e.getMessage() + ": " + get("/q/health/ready").body() + " " + child.tail(10), e);
        }
        child.requireAlive();
        return this;
    }

    /** For its PID, its exit status and the end of its log. */
    public ChildProcess process() {
        return child;
    }

    /** Of the dashboard, with a final slash. */
    public String address() {
        return "http://127.0.0.1:" + httpPort + "/";
    }

    public int httpPort() {
        return httpPort;
    }

    public int httpsPort() {
        return httpsPort;
    }

    public String log() {
        return child.log();
    }

    /** The text of {@code /metrics}. */
    public String metrics() {
        return body("/metrics");
    }

    /** The sum of the series of this name that have these labels, each written as {@code scaler="nodes"}. */
    public double metric(String name, String... labels) {
        return metrics()
                .lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> Arrays.stream(labels).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    /** The journal's feed, oldest first. */
    public List<DecisionJson> decisions() {
        return decisionsAfter(0);
    }

    public List<DecisionJson> decisionsAfter(long sequence) {
        try {
            return List.of(Json.MAPPER.readValue(body("/api/decisions?after=" + sequence), DecisionJson[].class))
                    .reversed();
        } catch (IOException e) {
            throw new Failure("cannot read the controller's decisions: " + e.getMessage(), e);
        }
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int stop() {
        return child.stop();
    }

    public void kill() {
        child.kill();
    }

    public Page get(String path) {
        try {
            HttpURLConnection connection = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + httpPort + path).toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestProperty("Accept", "text/plain, application/json, text/html");
            connection.setReadTimeout(30_000);
            int status = connection.getResponseCode();
            try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Page(status, body == null ? "" : new String(body.readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            return new Page(0, e.toString());
        }
    }

    /** A controller stops answering a moment before it ends, and its last words say more than the broken connection. */
    private String body(String path) {
        Page page = get(path);
        for (int retry = 0; page.status() == 0 && child.alive() && retry < RETRIES; retry++) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            page = get(path);
        }
        if (page.status() != 200) {
            child.requireAlive();
            throw new Failure("the controller answered " + path + " with " + page.status() + ": " + page.body()
                    + "; its log ends: " + child.tail(5));
        }
        return page.body();
    }
}
