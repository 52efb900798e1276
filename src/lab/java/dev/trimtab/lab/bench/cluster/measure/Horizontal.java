package dev.trimtab.lab.bench.cluster.measure;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.bench.cluster.load.BenchLayout;
import dev.trimtab.lab.bench.cluster.load.BenchUsage;
import dev.trimtab.lab.bench.cluster.load.Fixtures;
import dev.trimtab.lab.bench.cluster.load.Parallel;
import dev.trimtab.lab.bench.cluster.load.Population;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Every workload has a replica scaler. In each round, the usage of 20 of them surges. */
public final class Horizontal {
    private static final int AT_ONCE = 20;
    private static final int MOST_ROUNDS = 5;

    private final Contender trial;
    private final Account account;
    private final List<Double> fromSample = new ArrayList<>();
    private final List<Double> fromSurge = new ArrayList<>();

    private Horizontal(Contender trial, Account account) {
        this.trial = trial;
        this.account = account;
    }

    /** Creates scalers of this kind, and measures the controller that acts on them under this account. */
    public static void measure(Contender trial, Kind kind, Account account) {
        Population population = trial.population();
        Parallel.each(
                population.size(),
                workload -> trial.testbed()
                        .create(
                                kind,
                                Fixtures.replicaScaler(kind, population.layout().key(workload))));
        trial.await(
                "a status on each " + kind.kind(),
                () -> population.count(kind, "/status/currentMetrics/0/resource") == population.size());
        int atOnce = Math.min(AT_ONCE, population.size());
        List<Integer> workloads =
                IntStream.range(0, population.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(workloads, new Random(1));
        List<Integer> surging = workloads.subList(0, atOnce * Math.min(MOST_ROUNDS, population.size() / atOnce));
        Horizontal run = new Horizontal(trial, account);
        Instant start = Instant.now();
        Lists.partition(surging, atOnce).forEach(run::round);
        double minutes = Contender.seconds(Duration.between(start, Instant.now())) / 60;
        trial.put(
                Figure.HORIZONTAL_REQUESTS,
                trial.testbed().requests(account, start).size() / minutes);
        trial.put(Figure.SAMPLE_TO_SCALE, Contender.percentile(99, run.fromSample));
        trial.put(Figure.SURGE_TO_SCALE, Contender.percentile(99, run.fromSurge));
        population.deleteAll(kind);
        population.usage().calm();
        surging.forEach(population::resetReplicas);
    }

    private void round(List<Integer> workloads) {
        BenchUsage usage = trial.population().usage();
        BenchLayout layout = trial.population().layout();
        Instant surged = Instant.now();
        workloads.forEach(usage::surge);
        trial.await(
                "the surging workloads to be scaled",
                () -> scaled(surged).keySet().containsAll(Lists.transform(workloads, layout::key)));
        Map<Key, Instant> scaled = scaled(surged);
        for (int workload : workloads) {
            Instant written = requireNonNull(scaled.get(layout.key(workload)));
            fromSurge.add(Contender.seconds(Duration.between(surged, written)));
            fromSample.add(
                    Contender.seconds(Duration.between(usage.served(workload).orElseThrow(), written)));
        }
    }

    private Map<Key, Instant> scaled(Instant since) {
        return trial.testbed().requests(account, since).stream()
                .filter(request -> request.writes()
                        && request.succeeded()
                        && request.resource().equals("deployments/scale"))
                .collect(Collectors.toMap(Request::key, Request::answered, (first, _) -> first));
    }
}
