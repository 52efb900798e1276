package dev.trimtab.scaler.nodes.consolidation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import dev.trimtab.core.model.ClusterView;
import java.util.Collections;
import java.util.stream.Collectors;
import java.util.Comparator;
import java.util.Deque;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import java.time.Duration;
import java.util.HashMap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import static java.util.Objects.requireNonNull;

/** The most that was requested lately. Room that was in use a moment ago is likely to be needed again. For one thread. */
final class RecentPeak {
    private static final int MOST_PODS = 10_000;

    private record Replicas(Pod shape, double worth, int count) {}

    private record Sample(Instant time, double worth, Map<Ref.Id, Replicas> byController) {}

    private final Duration span;

    /** Falling, so that the first is the peak, and the last is the present. */
    private final Deque<Sample> samples = new ArrayDeque<>();

    RecentPeak(Duration span) {
        this.span = span;
    }

    Duration span() {
        return span;
    }

    void sample(ClusterView view, Instant now) {
        Map<Ref, List<Pod>> pods = view.pods().scan().stream()
                .filter(pod -> pod.owner() != null && pod.live() && pod.bound() && !pod.surging() && !DrainRules.daemon(pod) && !pod.mirror())
                .collect(Collectors.groupingBy(pod -> requireNonNull(pod.owner())));
        Map<Ref.Id, Replicas> replicas = new HashMap<>();
        pods.values().forEach(siblings -> {
            Pod shape = Collections.min(siblings, Comparator.comparing(Pod::key));
            Resources requests = shape.spec().requests();
            replicas.merge(view.workloadOf(shape).orElseThrow().id(), new Replicas(shape, Price.worth(requests.cpuMillis(), requests.memoryBytes()), siblings.size()),
                    (one, other) -> new Replicas(one.shape(), Math.max(one.worth(), other.worth()), one.count() + other.count()));
        });
        Sample latest = new Sample(now, replicas.values().stream().mapToDouble(each -> each.worth() * each.count()).sum(), replicas);
        samples.removeIf(sample -> sample.worth() <= latest.worth() + 1e-9 || !sample.time().plus(span).isAfter(now));
        samples.addLast(latest);
    }

    /** Stand-ins for pods that have gone since the peak, as many as would bring the present back up to it. */
    List<Pod> missing() {
        List<Pod> pods = new ArrayList<>();
        Sample peak = samples.getFirst();
        Sample present = samples.getLast();
        List<Replicas> gone = peak.byController().entrySet().stream()
                .map(then -> new Replicas(then.getValue().shape(), then.getValue().worth(),
                        then.getValue().count() - Optional.ofNullable(present.byController().get(then.getKey())).map(Replicas::count).orElse(0)))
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
