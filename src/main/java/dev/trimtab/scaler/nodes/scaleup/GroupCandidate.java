package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.Snapshot;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A group that has a template, and how much this decision has added to it so far. */
final class GroupCandidate {
    private final GroupAvailability state;
    private final NodeTemplate template;
    private final Price price;
    private int ordered;

    GroupCandidate(GroupAvailability state, NodeTemplate template, PriceList prices) {
        this.price = state.group().priceOf(template.node(), prices);
        this.state = state;
        this.template = template;
    }

    String id() {
        return state.group().id();
    }

    NodeGroup group() {
        return state.group();
    }

    NodeTemplate template() {
        return template;
    }

    Price price() {
        return price;
    }

    NodeOffer offer(Headroom headroom, long priority) {
        int most = headroom.refusal(this) == null && !allOrNothing() ? Math.min(room(), headroom.allows(template)) : 0;
        return new NodeOffer(id(), template, price, most, priority);
    }

    int upcoming() {
        return Math.max(0, state.upcoming());
    }

    /** The start of time for a group that has not failed, so that it sorts first. */
    Instant failedLately() {
        return Objects.requireNonNullElse(state.failedLately(), Instant.MIN);
    }

    @Nullable
    String unavailable() {
        return state.unavailable() != null ? state.unavailable() : state.group().problem();
    }

    int ordered() {
        return ordered;
    }

    int size() {
        return group().target() + ordered;
    }

    int room() {
        return Math.max(0, group().max() - size());
    }

    /** The fewest nodes that it can grow by. */
    int step() {
        return allOrNothing() ? Math.max(1, room()) : 1;
    }

    boolean allOrNothing() {
        return group().options().zeroOrMaxNodeScaling();
    }

    void order() {
        ordered++;
    }

    /** Adds the node that it would get after {@code others} more. */
    NodeInfo addNext(Snapshot snapshot, int others) {
        return template.addTo(snapshot, id(), upcoming() + ordered + others + 1);
    }

    /** Looks at a fresh node of the group, and leaves the snapshot as it was. */
    <T> T probe(Snapshot snapshot, Function<NodeInfo, T> look) {
        snapshot.fork();
        T seen = look.apply(addNext(snapshot, 0));
        snapshot.revert();
        return seen;
    }
}
