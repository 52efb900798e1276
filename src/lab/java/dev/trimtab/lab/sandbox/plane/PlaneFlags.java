package dev.trimtab.lab.sandbox.plane;

import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.serving.Credential;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The command lines of the four programs. They listen and dial on loopback only, and leave out what is not needed. */
final class PlaneFlags {
    private static final String AUDIT_POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            omitManagedFields: true
            rules:
              - {level: None, users: ["system:apiserver"]}
              - level: Metadata
                verbs: [create, update, patch, delete, deletecollection]
                resources: [{group: "", resources: [secrets]}]
              - {level: Request, verbs: [create, update, patch, delete, deletecollection]}
            """;

    private PlaneFlags() {}

    static List<String> etcd(Workspace workspace, String address) {
        String peer = "http://127.0.0.1:" + workspace.freePort();
        return List.of(
                "--data-dir=" + workspace.directory().resolve("etcd"),
                "--listen-client-urls=" + address,
                "--advertise-client-urls=" + address,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer,
                "--unsafe-no-fsync");
    }

    static List<String> apiServer(
            Workspace workspace, int port, String etcd, PlaneAuthorities trust, Path tokens, PlaneOptions options) {
        Instant now = Instant.now();
        Credential serving = trust.cluster().issue("CN=kube-apiserver", List.of("127.0.0.1", "localhost"), now);
        Credential proxy = trust.frontProxy().issue("CN=" + PlaneAuthorities.FRONT_PROXY_CLIENT, List.of(), now);
        Credential signer = trust.cluster().issue("CN=service-accounts", List.of(), now);
        List<String> flags = new ArrayList<>(List.of(
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--etcd-servers=" + etcd,
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=127.96.0.0/16",
                "--tls-cert-file=" + workspace.write("apiserver.crt", serving.certificatePem()),
                "--tls-private-key-file=" + workspace.write("apiserver.key", serving.keyPem()),
                "--client-ca-file=" + workspace.write("ca.crt", trust.cluster().certificatePem()),
                "--token-auth-file=" + tokens,
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://127.0.0.1:" + port,
                "--service-account-key-file=" + workspace.write("service-accounts.crt", signer.certificatePem()),
                "--service-account-signing-key-file=" + workspace.write("service-accounts.key", signer.keyPem()),
                "--requestheader-client-ca-file="
                        + workspace.write(
                                "front-proxy-ca.crt", trust.frontProxy().certificatePem()),
                "--requestheader-allowed-names=" + PlaneAuthorities.FRONT_PROXY_CLIENT,
                "--requestheader-username-headers=X-Remote-User",
                "--requestheader-group-headers=X-Remote-Group",
                "--requestheader-extra-headers-prefix=X-Remote-Extra-",
                "--proxy-client-cert-file=" + workspace.write("front-proxy.crt", proxy.certificatePem()),
                "--proxy-client-key-file=" + workspace.write("front-proxy.key", proxy.keyPem()),
                // Each of these relies on a controller that does not run here, or makes a new namespace wait for one.
                "--disable-admission-plugins=TaintNodesByCondition,ServiceAccount,StorageObjectInUseProtection",
                "--runtime-config=certificates.k8s.io/v1=false",
                "--enable-priority-and-fairness=false",
                "--allow-privileged=true",
                "--profiling=false"));
        if (options.audit()) {
            flags.add("--audit-policy-file=" + workspace.write("audit-policy.yaml", AUDIT_POLICY));
            flags.add("--audit-log-path=" + workspace.directory().resolve(AuditEntry.LOG));
        }
        flags.addAll(options.apiServerFlags());
        return flags;
    }

    static List<String> controllerManager(Workspace workspace, Path kubeconfig, PlaneOptions options) {
        List<String> flags = client(kubeconfig);
        flags.add("--controllers=" + String.join(",", options.controllers()));
        flags.add("--horizontal-pod-autoscaler-sync-period=2s");
        flags.add("--flex-volume-plugin-dir=" + workspace.directory().resolve("volume-plugins"));
        flags.addAll(options.controllerManagerFlags());
        return flags;
    }

    static List<String> scheduler(Path kubeconfig, PlaneOptions options) {
        List<String> flags = client(kubeconfig);
        flags.addAll(options.schedulerFlags());
        return flags;
    }

    private static List<String> client(Path kubeconfig) {
        return new ArrayList<>(List.of(
                "--kubeconfig=" + kubeconfig,
                "--secure-port=0",
                "--leader-elect=false",
                "--kube-api-qps=500",
                "--kube-api-burst=1000"));
    }
}
