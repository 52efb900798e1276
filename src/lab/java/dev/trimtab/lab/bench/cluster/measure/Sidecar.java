package dev.trimtab.lab.bench.cluster.measure;

import dev.trimtab.lab.bench.cluster.load.Fixtures;
import dev.trimtab.lab.bench.cluster.load.Population;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code trimtab nanny}, from its start until it has sized a Deployment and watched for a while. */
public final class Sidecar {
    private static final Duration WATCHING = Duration.ofSeconds(25);

    private Sidecar() {}

    public static void measure(
            Testbed testbed, Population population, List<String> program, Map<Figure, Double> figures) {
        String target = "add-on";
        population.addWorkload(target);
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of(
                "nanny",
                "--kubeconfig=" + testbed.kubeconfig(),
                "--namespace=" + Fixtures.NAMESPACE,
                "--deployment=" + target,
                "--container=" + Fixtures.CONTAINER,
                "--cpu=300m",
                "--extra-cpu=1m",
                "--memory=200Mi",
                "--extra-memory=2Mi"));
        Instant start = Instant.now();
        ChildProcess child = testbed.workspace().start("nanny", command, Map.of());
        Contender trial = new Contender(testbed, population, new Processes(List.of(child)), figures);
        trial.await(
                "the sidecar to size its target",
                () -> trial.requestsSince(start).stream().anyMatch(request -> request.writes() && request.succeeded()));
        Contender.pause(WATCHING);
        trial.put(Figure.NANNY_MEMORY, trial.processes().peakMemory());
        child.stop();
        population.removeWorkload(target);
    }
}
