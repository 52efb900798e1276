package dev.trimtab.scaler.nodes.consolidation;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The most that was requested lately. Room that was in use a moment ago is likely to be needed again. For one thread. */
final class RecentPeak {
    private static final int MOST_PODS = 10_000;

    private record Replicas(Pod shape, double worth, int count) {}

    private record Sample(Instant time, double worth, Map<Ref.Id, Replicas> byController) {}

    private final Duration shortest;
    private final Duration longest;

    /** Falling, so that the first is the peak, and the last is the present. */
    private final List<Sample> samples = new ArrayList<>();

    /** It can be asked about any span between these two. */
    RecentPeak(Duration shortest, Duration longest) {
        this.shortest = shortest;
        this.longest = longest;
    }

    int pods() {
        return samples.getLast().byController().values().stream()
                .mapToInt(Replicas::count)
                .sum();
    }

    /** What the pods requested at the last sample, as one number. */
    double present() {
        return samples.getLast().worth();
    }

    void sample(ClusterView view, Instant now) {
        Map<Ref, List<Pod>> pods = view.pods().all().stream()
                .filter(pod -> pod.owner() != null
                        && pod.live()
                        && pod.bound()
                        && !pod.surging()
                        && !DrainRules.daemon(pod)
                        && !pod.mirror())
                .collect(Collectors.groupingBy(pod -> requireNonNull(pod.owner())));
        Map<Ref.Id, Replicas> replicas = new HashMap<>();
        pods.values().forEach(siblings -> {
            Pod shape = Collections.min(siblings, Comparator.comparing(Pod::key));
            Resources requests = shape.spec().requests();
            replicas.merge(
                    view.workloadOf(shape).orElseThrow().id(),
                    new Replicas(shape, Price.worth(requests.cpuMillis(), requests.memoryBytes()), siblings.size()),
                    (one, other) -> new Replicas(
                            one.shape(), Math.max(one.worth(), other.worth()), one.count() + other.count()));
        });
        Sample latest = new Sample(
                now,
                replicas.values().stream()
                        .mapToDouble(each -> each.worth() * each.count())
                        .sum(),
                replicas);
        samples.removeIf(sample -> sample.worth() <= latest.worth() + 1e-9
                || !sample.time().plus(longest).isAfter(now));
        // While demand falls steadily every sample would be kept, and each is as large as the list of workloads.
        if (samples.size() > 1
                && samples.get(samples.size() - 2)
                        .time()
                        .plus(shortest.dividedBy(2))
                        .isAfter(samples.getLast().time())) {
            samples.removeLast();
        }
        samples.addLast(latest);
    }

    /** Stand-ins for pods that have gone since the peak, as many as would bring the present back up to it. */
    List<Pod> missing(Duration span) {
        List<Pod> pods = new ArrayList<>();
        Sample present = samples.getLast();
        Sample peak = samples.stream()
                .filter(sample -> sample.time().plus(span).isAfter(present.time()))
                .findFirst()
                .orElse(present);
        List<Replicas> gone = peak.byController().entrySet().stream()
                .map(then -> new Replicas(
                        then.getValue().shape(),
                        then.getValue().worth(),
                        then.getValue().count()
                                - Optional.ofNullable(present.byController().get(then.getKey()))
                                        .map(Replicas::count)
                                        .orElse(0)))
                .filter(each -> each.count() > 0)
                .sorted(Comparator.comparing(each -> each.shape().key()))
                .toList();
        double lacking = peak.worth() - present.worth();
        int rounds = gone.stream().mapToInt(Replicas::count).max().orElse(0);
        for (int round = 0; round < rounds && pods.size() < MOST_PODS; round++) {
            for (Replicas each : gone) {
                if (round < each.count() && lacking > each.worth() / 2) {
                    lacking -= each.worth();
                    pods.add(MoveSimulation.standIn(each.shape(), "recent pod " + pods.size()));
                }
            }
        }
        return pods;
    }
}
