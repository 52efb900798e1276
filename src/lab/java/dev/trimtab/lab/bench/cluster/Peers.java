package dev.trimtab.lab.bench.cluster;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.lab.bench.cluster.measure.Processes;
import dev.trimtab.lab.bench.cluster.testbed.RealTestbed;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.serving.Credential;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Upstream's four programs, from a folder, with the flags that they need here and those that their documents give for saving memory and time. */
public final class Peers {
    private static final List<String> PROGRAMS =
            List.of("recommender", "updater", "admission-controller", "cluster-autoscaler");

    private final Map<String, Path> files = new HashMap<>();

    /** Throws {@link BadInput} if one is missing. VPA's may also have {@code vpa-} before their names. */
    public Peers(Path folder) {
        for (String program : PROGRAMS) {
            files.put(
                    program,
                    Stream.of(program, "vpa-" + program)
                            .map(name -> folder.resolve(name).toAbsolutePath())
                            .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                            .findFirst()
                            .orElseThrow(() -> new BadInput("--peers: " + folder + " has no executable " + program
                                    + "; it needs " + String.join(", ", PROGRAMS))));
        }
    }

    Processes start(Testbed testbed) {
        Workspace workspace = testbed.workspace();
        Credential authority = testbed.trust().cluster();
        Credential serving = authority.issue("CN=vpa-webhook", List.of("localhost"), Instant.now());
        int port = workspace.freePort();
        String rate = "--kube-api-qps=" + RealTestbed.REQUESTS_A_SECOND;
        String burst = "--kube-api-burst=" + 2 * RealTestbed.REQUESTS_A_SECOND;
        return new Processes(List.of(
                start(testbed, "recommender", rate, burst, "--memory-saver"),
                start(testbed, "updater", rate, burst),
                start(
                        testbed,
                        "admission-controller",
                        rate,
                        burst,
                        "--port=" + port,
                        "--register-by-url",
                        "--webhook-address=https://localhost",
                        "--webhook-port=" + port,
                        "--client-ca-file=" + workspace.write("peer-ca.pem", authority.certificatePem()),
                        "--tls-cert-file=" + workspace.write("peer.pem", serving.certificatePem()),
                        "--tls-private-key=" + workspace.write("peer.key", serving.keyPem())),
                start(
                        testbed,
                        "cluster-autoscaler",
                        rate.replace("api", "client"),
                        burst.replace("api", "client"),
                        "--cloud-provider=clusterapi",
                        "--frequent-loops-enabled",
                        "--fastpath-binpacking-enabled",
                        "--leader-elect=false")));
    }

    private ChildProcess start(Testbed testbed, String program, String... flags) {
        List<String> command = new ArrayList<>(List.of(
                requireNonNull(files.get(program)).toString(),
                "--v=0",
                "--kubeconfig=" + testbed.kubeconfig(),
                "--address=127.0.0.1:" + testbed.workspace().freePort()));
        command.addAll(List.of(flags));
        PageCache.evict(testbed.workspace(), command.getFirst());
        return testbed.workspace().start(program, command, Map.of("NAMESPACE", "kube-system"));
    }
}
