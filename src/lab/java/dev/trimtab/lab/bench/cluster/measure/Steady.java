package dev.trimtab.lab.bench.cluster.measure;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.lab.bench.cluster.load.Fixtures;
import dev.trimtab.lab.bench.cluster.testbed.RealTestbed;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.reporting.history.DecisionStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster in which only usage changes. */
final class Steady {
    private Steady() {}

    static void measure(Contender trial, Duration span) {
        // First recommendations rest on one sample, and the next corrects most. These writes are waited out.
        Contender.pause(Duration.ofSeconds(trial.population().size() / RealTestbed.REQUESTS_A_SECOND));
        long revision = revision(trial);
        Instant start = Instant.now();
        Duration cpu = trial.processes().cpu();
        double memory = 0;
        while (Instant.now().isBefore(start.plus(span))) {
            Contender.pause(Duration.ofMillis(250));
            memory = Math.max(memory, trial.processes().memory());
        }
        double minutes = Contender.seconds(Duration.between(start, Instant.now())) / 60;
        trial.put(Figure.STEADY_CPU, Contender.seconds(trial.processes().cpu().minus(cpu)) / minutes);
        trial.put(Figure.STEADY_MEMORY, memory);
        trial.put(Figure.ANONYMOUS_MEMORY, trial.processes().anonymousMemory());
        trial.put(Figure.PEAK_MEMORY, Math.max(memory, trial.processes().peakMemory()));
        List<Request> requests = trial.requestsSince(start);
        List<Request> writes = requests.stream().filter(Request::writes).toList();
        trial.put(Figure.REQUESTS, requests.size() / minutes);
        trial.put(Figure.WRITES, writes.size() / minutes);
        trial.put(
                Figure.HISTORY_WRITES,
                (double) writes.stream()
                                .filter(write -> write.key().name().startsWith(DecisionStore.CONFIG_MAP))
                                .count()
                        / minutes);
        trial.put(Figure.HISTORY_SIZE, historyBytes(trial) / 1024.0);
        trial.put(Figure.IDLE_WRITES, idle(writes, revision));
        trial.put(
                Figure.CHECKPOINT_BURST,
                mostInASecond(writes.stream().filter(write -> write.resource().equals(Kind.VPA_CHECKPOINT.plural()))));
    }

    /** The API server stores nothing for a write that changes nothing, and answers with a version that it gave out before. */
    static int idle(List<Request> writes, long revisionBefore) {
        Set<Long> seen = new HashSet<>();
        int idle = 0;
        for (Request write : writes) {
            if (write.succeeded()
                    && write.version() > 0
                    && (write.version() <= revisionBefore || !seen.add(write.version()))) {
                idle++;
            }
        }
        return idle;
    }

    private static int historyBytes(Contender trial) {
        return trial.testbed().kube().list(Query.all(Kind.CONFIG_MAP)).stream()
                .filter(map -> Fields.key(map).name().startsWith(DecisionStore.CONFIG_MAP))
                .flatMap(map -> map.path("binaryData").valueStream())
                .mapToInt(block -> Base64.getDecoder().decode(block.asText()).length)
                .sum();
    }

    private static int mostInASecond(Stream<Request> requests) {
        return requests
                .collect(Collectors.groupingBy(
                        request -> request.received().getEpochSecond(), Collectors.summingInt(_ -> 1)))
                .values()
                .stream()
                .reduce(0, Math::max);
    }

    private static long revision(Contender trial) {
        ObjectNode mark = Kind.CONFIG_MAP.blank(Fixtures.key("mark-" + UUID.randomUUID()));
        return Long.parseLong(Fields.resourceVersion(
                trial.testbed().kube().send("POST", Kind.CONFIG_MAP.path(Fixtures.NAMESPACE), ApiServer.JSON, mark)));
    }
}
