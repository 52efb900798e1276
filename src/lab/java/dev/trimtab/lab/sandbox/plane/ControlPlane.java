package dev.trimtab.lab.sandbox.plane;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The four programs of a control plane, and the ways to reach it. */
public final class ControlPlane {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Collecting garbage is much of the CPU that these programs take to start. The limit keeps a large cluster in bounds. */
    private static final Map<String, String> GO_SETTINGS = Map.of("GOGC", "400", "GOMEMLIMIT", "5GiB");

    private final Workspace workspace;
    private final Programs programs;
    private final PlaneOptions options;
    private final PlaneAuthorities trust = PlaneAuthorities.create(Instant.now());
    private final Map<Account, String> tokens = new EnumMap<>(Account.class);
    private final Map<String, ChildProcess> running = new ConcurrentHashMap<>();
    private final int port;
    private final List<String> apiServerFlags;

    /** Starts etcd and the API server, and does not wait for them. */
    public ControlPlane(Workspace workspace, Programs programs, PlaneOptions options) {
        this.workspace = workspace;
        this.programs = programs;
        this.options = options;
        this.port = workspace.freePort();
        String etcd = "http://127.0.0.1:" + workspace.freePort();
        start("etcd", PlaneFlags.etcd(workspace, etcd));
        StringBuilder accounts = new StringBuilder();
        for (Account account : Account.values()) {
            tokens.put(account, UUID.randomUUID().toString());
            accounts.append(String.join(",", token(account), account.user(), account.user(), "system:masters\n"));
            writeKubeconfig(account.user(), address(), token(account));
        }
        apiServerFlags = PlaneFlags.apiServer(
                workspace, port, etcd, trust, workspace.write("tokens.csv", accounts.toString()), options);
        startApiServer();
    }

    public int port() {
        return port;
    }

    public String address() {
        return "https://127.0.0.1:" + port;
    }

    public PlaneAuthorities trust() {
        return trust;
    }

    public String token(Account account) {
        return requireNonNull(tokens.get(account));
    }

    public Path kubeconfig(Account account) {
        return workspace.directory().resolve(account.user() + ".kubeconfig");
    }

    public Path writeKubeconfig(String name, String server, String token) {
        return workspace.write(name + ".kubeconfig", trust.kubeconfig(server, token));
    }

    public KubernetesClient client(Account account, Vertx vertx) {
        return trust.client(address(), token(account), vertx);
    }

    public void startControllers() {
        startControllerManager();
        start("kube-scheduler", PlaneFlags.scheduler(kubeconfig(Account.KUBERNETES), options));
    }

    public ChildProcess startControllerManager() {
        return start(
                "kube-controller-manager",
                PlaneFlags.controllerManager(workspace, kubeconfig(Account.KUBERNETES), options));
    }

    public void killControllerManager() {
        kill("kube-controller-manager");
    }

    public void startApiServer() {
        start("kube-apiserver", apiServerFlags);
    }

    public void killApiServer() {
        kill("kube-apiserver");
    }

    /** As an upgrade does: the old server goes once the new one serves. It needs {@code --permit-port-sharing}. */
    public void replaceApiServer() {
        ChildProcess old = requireNonNull(running.get("kube-apiserver"));
        ChildProcess next = start("kube-apiserver", apiServerFlags);
        await("the second API server", () -> next.log().contains("Serving securely"));
        old.kill();
    }

    public void awaitApiServer(KubernetesClient client) {
        // The answer is plain text, which ApiServer does not read.
        HttpClient http = client.getHttpClient();
        HttpRequest probe = http.newHttpRequestBuilder()
                .uri(address() + "/readyz")
                .timeout(10, TimeUnit.SECONDS)
                .build();
        await(
                "the API server",
                () -> http.sendAsync(probe, String.class)
                        .handle((response, failure) -> failure == null && response.isSuccessful())
                        .join());
    }

    /** Applies CustomResourceDefinitions, and waits until they are served. */
    public void define(Kube kube, List<JsonNode> crds) {
        crds.forEach(kube::apply);
        await(
                "the CRDs",
                () -> kube.list("CustomResourceDefinition", "").stream()
                        .allMatch(crd -> Kube.holds(crd, "Established")));
    }

    /** Gives up at once if one of the programs has ended. */
    public void await(String what, BooleanSupplier condition) {
        Await.until(what, PATIENCE, () -> {
            requireAlive();
            return condition.getAsBoolean();
        });
    }

    public void requireAlive() {
        running.values().forEach(ChildProcess::requireAlive);
    }

    /** Every write so far, oldest first. */
    public List<AuditEntry> writes() {
        return AuditEntry.readAll(workspace.directory().resolve(AuditEntry.LOG));
    }

    private ChildProcess start(String program, List<String> flags) {
        List<String> command = new ArrayList<>(flags);
        command.addFirst(programs.find(Bundle.CONTROL_PLANE, program).toString());
        if (options.yielding()) {
            // With `nice` alone, a thread that wakes would still wait for the rest of their time slice.
            command.addAll(0, List.of("chrt", "--idle", "0"));
        }
        ChildProcess child = workspace.start(program, command, GO_SETTINGS);
        running.put(program, child);
        return child;
    }

    private void kill(String program) {
        Optional.ofNullable(running.remove(program)).ifPresent(ChildProcess::kill);
    }
}
