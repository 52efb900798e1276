package dev.trimtab.lab.bench.report;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.bench.cluster.measure.Processes;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import dev.trimtab.lab.sandbox.history.HistoryServer;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.tools.report.read.HistorySteps;
import dev.trimtab.tools.simulation.report.Comparison;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs {@code trimtab report} as a process of its own, on a real control plane and a real Prometheus that grow. */
public record ReportBench(Sandbox sandbox, HistoryServer history, Consumer<String> out) {
    private static final int REPLICAS = 2;
    private static final int WORKLOADS_A_NAMESPACE = 50;
    private static final int WORKLOADS_A_NODE = 5;
    private static final Duration INTERVAL = Duration.ofMinutes(5);
    private static final int SCRAPES_A_DAY = 288;
    private static final int DAYS = 8;
    private static final String ROW = "%9s %7s %10s %14s %21s %11s";

    /** The sizes are numbers of workloads, rising. */
    public static void run(List<Integer> sizes, Consumer<String> out) {
        try (Sandbox sandbox = Sandbox.start(
                new SandboxOptions().withoutCrds().withoutResourceMetrics().withoutHpaController())) {
            ReportBench bench = new ReportBench(sandbox, new HistoryServer(sandbox.workspace()), out);
            out.accept(ROW.formatted("workloads", "nodes", "seconds", "CPU seconds", "Prometheus's CPU s", "peak MiB"));
            int present = 0;
            for (int size : sizes) {
                IntStream.range(present, size).forEach(bench::addWorkload);
                present = size;
                Await.until(
                        "the pods",
                        Duration.ofMinutes(20),
                        () -> sandbox.kube().list("Deployment", "").stream()
                                .allMatch(
                                        each -> each.at("/status/readyReplicas").asInt() == REPLICAS));
                bench.measure(size);
            }
        }
    }

    /** Its pods are replaced every second day. */
    private void addWorkload(int number) {
        Key key = new Key("team-" + number / WORKLOADS_A_NAMESPACE, "service-" + number);
        if (number % WORKLOADS_A_NAMESPACE == 0) {
            sandbox.kube().apply(Kind.NAMESPACE.blank(Key.clusterWide(key.namespace())));
        }
        if (number % WORKLOADS_A_NODE == 0) {
            sandbox.machines()
                    .add(SandboxMachine.named("node-" + number / WORKLOADS_A_NODE)
                            .withCapacity("8", "32Gi"));
        }
        sandbox.kube().apply("""
    {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: %s, name: %s}, spec: {replicas: %d, selector: {matchLabels: {app: %2$s}},
      template: {metadata: {labels: {app: %2$s}}, spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 600m, memory: 2Gi}}}]}}}}
    """.formatted(key.namespace(), key.name(), REPLICAS));
        SplittableRandom random = new SplittableRandom(number);
        double cores = random.nextDouble(0.05, 0.5);
        double bytes = random.nextDouble(2e8, 1.5e9);
        Instant end = HistorySteps.before(Instant.now(), INTERVAL, INTERVAL).end();
        for (int day = 0; day < DAYS; day += 2) {
            for (int replica = 0; replica < REPLICAS; replica++) {
                history.add(
                        new HistoryServer.Run(
                                new Key(key.namespace(), key.name() + "-5d4f8c7b9" + day + "-x7k2" + replica),
                                "app",
                                end.minus(Duration.ofDays(DAYS - day)),
                                INTERVAL,
                                2 * SCRAPES_A_DAY,
                                scrape -> cores
                                        * (1 + 0.5 * Math.sin(2 * Math.PI * scrape / SCRAPES_A_DAY))
                                        * random.nextDouble(0.8, 1.2),
                                _ -> Math.rint(bytes * random.nextDouble(0.9, 1.1))),
                        "kubelet");
            }
        }
    }

    private void measure(int size) {
        Processes server = new Processes(List.of(history.process()));
        Duration serverBefore = server.cpu();
        Stopwatch elapsed = Stopwatch.createStarted();
        // The launcher gives the small heap and the light compiler only to the commands that run for long.
        List<String> command = new ArrayList<>(TrimtabProgram.preferred().stream()
                .filter(word -> !word.startsWith("-X") || word.endsWith("UseSerialGC"))
                .toList());
        command.addAll(List.of(
                "report",
                "--kubeconfig=" + sandbox.kubeconfig(),
                "--prometheus-url=" + history.address(),
                "-o",
                "html"));
        ChildProcess report = sandbox.workspace().start("report", command, Map.of());
        Processes own = new Processes(List.of(report));
        double peak = 0;
        Duration cpu = Duration.ZERO;
        try {
            while (report.alive()) {
                peak = own.peakMemory();
                cpu = own.cpu();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
        } catch (Failure | NoSuchElementException _) {
            // It has ended between two readings.
        }
        if (report.awaitExit(Duration.ofMinutes(1)) != 0
                || report.log().contains("short history")
                || !report.log().contains("Workloads (" + size + ")")) {
            throw new Failure(
                    "the report lacks workloads or their history: " + Ascii.truncate(report.log(), 1_000, "..."));
        }
        out.accept(ROW.formatted(
                size,
                Math.ceilDiv(size, WORKLOADS_A_NODE),
                seconds(elapsed.elapsed()),
                seconds(cpu),
                seconds(server.cpu().minus(serverBefore)),
                Math.round(peak)));
    }

    private static String seconds(Duration span) {
        return Comparison.number((double) span.toMillis() / 1000, 1);
    }
}
