package dev.trimtab.sandbox.plane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.trimtab.cluster.Clients;
import dev.trimtab.sandbox.process.Await;
import dev.trimtab.sandbox.process.Bundle;
import dev.trimtab.sandbox.process.Child;
import dev.trimtab.sandbox.process.Programs;
import dev.trimtab.sandbox.process.Workspace;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** The four programs of a control plane, and the ways to reach it. */
public final class ControlPlane {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Collecting garbage is much of the CPU that these programs take to start. */
    private static final Map<String, String> GO_SETTINGS = Map.of("GOGC", "400");

    private final Workspace workspace;
    private final Programs programs;
    private final PlaneOptions options;
    private final Trust trust = Trust.create(Instant.now());
    private final Map<Account, String> tokens = new EnumMap<>(Account.class);
    private final Map<String, Child> running = new ConcurrentHashMap<>();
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

    public Trust trust() {
        return trust;
    }

    public String token(Account account) {
        return requireNonNull(tokens.get(account));
    }

    public Path kubeconfig(Account account) {
        return workspace.directory().resolve(account.user() + ".kubeconfig");
    }

    public Path writeKubeconfig(String name, String server, String token) {
        return workspace.write(name + ".kubeconfig", """
                apiVersion: v1
                kind: Config
                current-context: sandbox
                contexts:
                  - {name: sandbox, context: {cluster: sandbox, user: sandbox}}
                clusters:
                  - {name: sandbox, cluster: {server: "%s", certificate-authority-data: "%s"}}
                users:
                  - {name: sandbox, user: {token: "%s"}}
                """.formatted(server, authorityData(), token));
    }

    /** A client that takes nothing from the environment, and so cannot reach any other cluster. */
    public KubernetesClient client(Account account, Vertx vertx) {
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl(address())
                .withCaCertData(authorityData())
                .withOauthToken(token(account))
                .withNamespace("default")
                .withRequestRetryBackoffLimit(0)
                .build();
        return Clients.of(config, vertx);
    }

    public void startControllers() {
        Path kubeconfig = kubeconfig(Account.KUBERNETES);
        start("kube-controller-manager", PlaneFlags.controllerManager(workspace, kubeconfig, options));
        start("kube-scheduler", PlaneFlags.scheduler(kubeconfig, options));
    }

    public void startApiServer() {
        start("kube-apiserver", apiServerFlags);
    }

    public void killApiServer() {
        Optional.ofNullable(running.remove("kube-apiserver")).ifPresent(Child::kill);
    }

    /** Gives up at once if one of the programs has ended. */
    public void await(String what, BooleanSupplier condition) {
        Await.until(what, PATIENCE, () -> {
            requireAlive();
            return condition.getAsBoolean();
        });
    }

    public void requireAlive() {
        running.values().forEach(Child::requireAlive);
    }

    /** Every write so far, oldest first. */
    public List<AuditedWrite> writes() {
        return AuditedWrite.readAll(workspace.directory().resolve(AuditedWrite.LOG));
    }

    private void start(String program, List<String> flags) {
        List<String> command = new ArrayList<>(flags);
        command.addFirst(programs.find(Bundle.CONTROL_PLANE, program).toString());
        running.put(program, workspace.start(program, command, GO_SETTINGS));
    }

    private String authorityData() {
        return Base64.getEncoder()
                .encodeToString(trust.cluster().certificatePem().getBytes(UTF_8));
    }
}
