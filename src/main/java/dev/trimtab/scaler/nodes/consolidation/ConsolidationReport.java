package dev.trimtab.scaler.nodes.consolidation;

import com.google.common.base.Ascii;
import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.drain.DrainReason;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.scaleup.NodeOffer;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The Decisions about moves and prices. */
public final class ConsolidationReport {
    static final String TOPIC = "consolidation";

    /** Of what was done, which stays on record beside the node's current answer. */
    private static final String MOVE_TOPIC = "move";

    private ConsolidationReport() {}

    /** What a group's new nodes cost, and how that is known. */
    public static Decision price(NodeOffer offer, GroupPrices known, Instant now) {
        Price price = offer.price();
        boolean problem = !known.problem().isEmpty();
        ConsolidationReason reason = problem
                ? ConsolidationReason.PRICE_UNREADABLE
                : price.estimated() ? ConsolidationReason.PRICE_ESTIMATED : ConsolidationReason.PRICE_KNOWN;
        Decision decision = Decision.hold(
                        now,
                        Scaler.NODES,
                        GroupState.ref(offer.group()),
                        reason,
                        "A new node costs " + price.describe() + (problem ? ", because " + known.problem() : ""))
                .with("pricePerHour", Price.format(price.perHour()))
                .with("source", Ascii.toLowerCase(price.source().name()))
                .onTopic("price");
        return problem ? decision.asWarning() : decision;
    }

    /** The clause follows "Node X". */
    static Decision stays(Node node, Price price, ConsolidationReason reason, String clause, Instant now) {
        return Decision.hold(
                        now,
                        Scaler.NODES,
                        node.ref(),
                        reason,
                        "Node " + node.name() + " " + clause + ". It costs " + price.describe())
                .with("pricePerHour", Price.format(price.perHour()))
                .onTopic(TOPIC);
    }

    static Decision begun(Move move, List<Node> nodes, Instant now) {
        Decision decision = of(
                move,
                nodes.getFirst().ref(),
                Action.CONSOLIDATE,
                ConsolidationReason.CONSOLIDATING,
                "Consolidating: " + move.describe() + ", which saves " + move.describeSaving() + " for "
                        + move.evictions() + (move.evictions() == 1 ? " eviction" : " evictions"),
                now);
        for (Ref other : Stream.concat(
                        nodes.stream().skip(1).map(Node::ref),
                        move.added().keySet().stream().map(GroupState::ref))
                .toList()) {
            decision = decision.about(other);
        }
        return decision.onTopic(MOVE_TOPIC).asEvent();
    }

    static Decision waiting(Move move, Node node, String why, Instant now) {
        return of(
                        move,
                        node.ref(),
                        Action.HOLD,
                        ConsolidationReason.CONSOLIDATION_UNDER_WAY,
                        "Node " + node.name() + " is to go, to save " + move.describeSaving() + ". " + why,
                        now)
                .onTopic(TOPIC);
    }

    static Decision draining(Move move, Removal removal, Instant now) {
        return of(
                        move,
                        removal.node().ref(),
                        Action.DRAIN,
                        DrainReason.SCALE_DOWN,
                        "Scale-down: removing node " + removal.node().name() + ", pods to reschedule: "
                                + removal.moving().size() + ", in a move that saves " + move.describeSaving(),
                        now)
                .with("group", removal.group())
                .with("cause", removal.cause().label())
                .with("pods", removal.moving().size())
                .about(GroupState.ref(removal.group()))
                .asEvent();
    }

    static Decision calledOff(Node node, String why, Instant now) {
        return Decision.of(
                        now,
                        Scaler.NODES,
                        node.ref(),
                        Action.ROLL_BACK,
                        ConsolidationReason.ROOM_NEEDED_SOON,
                        "Node " + node.name() + " stays after all: " + why)
                .onTopic(MOVE_TOPIC)
                .asEvent();
    }

    static Decision finished(Move move, Instant now) {
        return of(
                        move,
                        Decision.wholeScaler(Scaler.NODES),
                        Action.CHECK,
                        ConsolidationReason.CONSOLIDATED,
                        "The cluster now costs " + move.describeSaving() + " less: " + move.describe(),
                        now)
                .onTopic(MOVE_TOPIC)
                .asEvent();
    }

    private static Decision of(Move move, Ref subject, Action action, Reason reason, String message, Instant now) {
        return Decision.of(now, Scaler.NODES, subject, action, reason, message)
                .with("savingPerHour", Price.format(move.saving()))
                .with("evictions", move.evictions());
    }
}
