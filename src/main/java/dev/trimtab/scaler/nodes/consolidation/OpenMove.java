package dev.trimtab.scaler.nodes.consolidation;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The move that is under way, as one look at the cluster finds it. All that is kept of it is its {@link Expectation}, so
 * the next leader goes on with it.
 *
 * @param remaining its nodes that are still there, in the order of their drains
 */
record OpenMove(Expectation expected, Move move, List<Node> remaining) {
    private static final Ref SUBJECT = Decision.wholeScaler(Scaler.NODES);
    private static final Attempt ATTEMPT = ConsolidationContext.attempt(SUBJECT);
    private static final Duration TIME_FOR_NODES = Duration.ofMinutes(30);
    private static final Duration TIME_FOR_EACH_DRAIN = Duration.ofHours(1);

    /** Nodes get their times from another clock. */
    private static final Duration SKEW = Duration.ofSeconds(5);

    static void begin(Move move, Outcomes outcomes, Instant now) {
        outcomes.expect(new Expectation(
                ATTEMPT,
                SUBJECT,
                "that " + move.describe(),
                "",
                move.notes(),
                now,
                now.plus(TIME_FOR_NODES)
                        .plus(TIME_FOR_EACH_DRAIN.multipliedBy(move.removed().size()))));
    }

    static Optional<OpenMove> find(Outcomes outcomes, ClusterState cluster) {
        return outcomes.open(ATTEMPT).map(expected -> {
            Move move = Move.of(expected.notes());
            Map<String, Node> present = cluster.nodes().stream()
                    .filter(node -> cluster.groupOf(node) != null && cluster.readiness(node) != Readiness.BEING_DELETED)
                    .collect(Collectors.toMap(Node::name, node -> node));
            return new OpenMove(
                    expected,
                    move,
                    move.removed().stream()
                            .flatMap(name -> Stream.ofNullable(present.get(name)))
                            .toList());
        });
    }

    /** The groups that it has ordered from. */
    List<GroupState> groups(ClusterState cluster) {
        return cluster.groups().stream()
                .filter(group -> move.added().containsKey(group.id()))
                .toList();
    }

    List<Node> newNodes(GroupState group) {
        return group.nodes().stream()
                .filter(node -> node.created().plus(SKEW).isAfter(expected.since())
                        && !move.removed().contains(node.name()))
                .toList();
    }

    void succeed(Outcomes outcomes) {
        outcomes.met(ATTEMPT);
        move.added().keySet().forEach(group -> outcomes.met(ConsolidationContext.attempt(GroupState.ref(group))));
    }

    /** Nothing was learnt. New nodes that stay empty are removed by scale-down, as after a failure. */
    void withdraw(Outcomes outcomes) {
        outcomes.withdraw(ATTEMPT);
    }

    /** These nodes and groups take part in no move for a while. */
    void fail(Outcomes outcomes, Stream<Ref> blamed, String happened, Instant now) {
        withdraw(outcomes);
        blamed.forEach(subject -> outcomes.failed(
                new Expectation(
                        ConsolidationContext.attempt(subject),
                        subject,
                        expected.outcome(),
                        "",
                        List.of(),
                        expected.since(),
                        now),
                happened,
                now));
    }
}
