package dev.trimtab.scaler.nodes.scaleup;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Quota;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Cuts expected pods down to what their namespace could really have: what its quotas leave, and its share of all
 * expected pods. So a mistyped forecast neither keeps nodes nor buys any for pods that would be refused. For one pass.
 */
public final class ExpectedPodLimits {
    public static final int MOST_OF_A_NAMESPACE = 2_000;
    public static final int MOST_IN_ALL = 10_000;

    /** The pods that count, and a Decision for each source that has been cut. */
    public record Limited(List<ExpectedPods> pods, List<Decision> decisions) {}

    private record Room(int pods, String why) {}

    private record Line(Key quota, String name) {}

    private final ClusterView view;
    private final int share;
    private final Multiset<String> granted = HashMultiset.create();
    private final Map<Line, Quantity> reserved = new HashMap<>();

    private ExpectedPodLimits(ClusterView view, long namespaces) {
        this.view = view;
        this.share = Math.clamp(MOST_IN_ALL / Math.max(1, namespaces), 1, MOST_OF_A_NAMESPACE);
    }

    public static Limited apply(List<ExpectedPods> asked, ClusterView view, Instant now) {
        ExpectedPodLimits limits = new ExpectedPodLimits(
                view,
                asked.stream().map(ExpectedPodLimits::namespaceOf).distinct().count());
        List<ExpectedPods> pods = new ArrayList<>();
        List<Decision> decisions = new ArrayList<>();
        for (ExpectedPods expected : asked) {
            Room room = limits.roomFor(expected);
            int count = Math.min(room.pods(), expected.count());
            if (count > 0) {
                limits.grant(expected, count);
                pods.add(expected.withCount(count));
            }
            if (count < expected.count()) {
                decisions.add(Decision.hold(
                                now,
                                Scaler.NODES,
                                expected.source(),
                                ScaleUpReason.EXPECTED_PODS_LIMITED,
                                "Only " + count + " of " + expected.count() + " expected pods count, because "
                                        + room.why())
                        .onTopic("limit")
                        .asEvent());
            }
        }
        return new Limited(pods, decisions);
    }

    /** A pod that waits for a resize replaces another, and the vertical scaler has held it to the quotas. */
    private Room roomFor(ExpectedPods expected) {
        if (expected.cause() == ExpectedPods.Cause.RESIZE) {
            return new Room(expected.count(), "");
        }
        Room ofShare = new Room(
                Math.max(0, share - granted.count(namespaceOf(expected))),
                "a namespace may expect " + share + " at once");
        return Stream.concat(
                        quotasOf(expected)
                                .flatMap(quota -> quota.hard().names().stream()
                                        .flatMap(line -> roomIn(
                                                quota, line, expected.shape().spec())
                                                .stream())),
                        Stream.of(ofShare))
                .min(Comparator.comparingInt(Room::pods))
                .orElseThrow();
    }

    private Optional<Room> roomIn(Quota quota, String line, PodSpec spec) {
        Quantity each = Quota.charge(line, spec);
        if (each.signum() <= 0) {
            return Optional.empty();
        }
        Quantity free = quota.hard()
                .orZero(line)
                .minus(quota.used().orZero(line))
                .minus(reserved.getOrDefault(new Line(quota.key(), line), Quantity.ZERO));
        return Optional.of(new Room(
                Math.clamp(
                        Quantity.of(free.value().divide(each.value(), 0, RoundingMode.DOWN), Quantity.Notation.DECIMAL)
                                .units(),
                        0,
                        Integer.MAX_VALUE),
                "ResourceQuota " + quota.key() + " limits " + line + " to "
                        + quota.hard().get(line)));
    }

    private void grant(ExpectedPods expected, int count) {
        if (expected.cause() != ExpectedPods.Cause.RESIZE) {
            granted.add(namespaceOf(expected), count);
            quotasOf(expected)
                    .forEach(quota -> quota.hard()
                            .names()
                            .forEach(line -> reserved.merge(
                                    new Line(quota.key(), line),
                                    Quota.charge(line, expected.shape().spec()).times(count),
                                    Quantity::plus)));
        }
    }

    private Stream<Quota> quotasOf(ExpectedPods expected) {
        return view.quotasIn(namespaceOf(expected)).stream()
                .filter(quota ->
                        quota.covers(expected.shape().spec(), expected.shape().owner()));
    }

    private static String namespaceOf(ExpectedPods expected) {
        return expected.source().key().namespace();
    }
}
