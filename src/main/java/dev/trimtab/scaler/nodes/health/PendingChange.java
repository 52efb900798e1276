package dev.trimtab.scaler.nodes.health;

import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One group's latest change, for as long as the provider's readings may not show it. */
final class PendingChange {
    /** A group that keeps changing under our orders is as good as broken. */
    private static final int CONFLICTS_TOLERATED = 2;

    /** An order that came to less than was asked, by so many nodes. The error is null if the group is not to blame. */
    record Shortfall(int nodes, @Nullable ProviderError error) {}

    private final Duration doubt;

    private @Nullable StoredOrder order;
    private @Nullable Instant sent;
    private @Nullable ChangeResult result;
    private Instant answered = Instant.MIN;
    private int conflicts;

    PendingChange(Duration doubt) {
        this.doubt = doubt;
    }

    void begin(GroupChange change, Instant now) {
        sent = now;
        result = null;
        order = change instanceof ScaleUpOrder grow ? grow.stored() : null;
    }

    /** The last leader may have died before its call, during it or after it. */
    void inherit(StoredOrder inherited) {
        order = inherited;
        result = new ChangeResult.Withheld("another process placed it");
        answered = inherited.placed().plus(doubt);
    }

    /** Returns the error for which the group must rest, if there is one. */
    Optional<ProviderError> answer(ChangeResult answer, Instant now) {
        result = answer instanceof ChangeResult.Partial partial ? partial.rest() : answer;
        answered = now;
        if (result instanceof ChangeResult.Refused(ProviderError error)) {
            conflicts = error.conflict() ? conflicts + 1 : 0;
            return conflicts == 0 || conflicts > CONFLICTS_TOLERATED ? Optional.of(error) : Optional.empty();
        }
        conflicts = 0;
        return Optional.empty();
    }

    /** Lets go of what this reading has settled. Even a refusal waits for one, since a part may have gone through. */
    Optional<Shortfall> compare(NodeGroup group, Instant asked) {
        boolean inFlight = sent != null && result == null;
        if (inFlight || group.problem() != null) {
            return Optional.empty();
        }
        if (asked.isAfter(answered)) {
            sent = null;
        }
        StoredOrder placed = order;
        if (placed == null) {
            return Optional.empty();
        }
        boolean unknown = result instanceof ChangeResult.Unknown;
        if (group.target() >= placed.size()) {
            // A provider counts an unanswered order as made until it finds out, so that one is watched further.
            order = unknown ? placed : null;
            return Optional.empty();
        }
        boolean mayYetShow = unknown || result instanceof ChangeResult.Done;
        if (!asked.isAfter(mayYetShow ? answered.plus(doubt) : answered)) {
            return Optional.empty();
        }
        order = null;
        return Optional.of(new Shortfall(
                placed.size() - group.target(),
                result instanceof ChangeResult.Unknown(String why) ? ProviderError.other("unanswered", why) : null));
    }

    /** Every node that was asked for has come, so no question is left about the order. */
    void fulfilled() {
        if (sent == null) {
            order = null;
        }
    }

    /** The target, with our own order counted. */
    int target(NodeGroup group) {
        return order == null ? group.target() : Math.max(group.target(), order.size());
    }

    /** Since when a change has been under way that no reading has followed or shown yet. */
    @Nullable
    Instant unsettledSince(NodeGroup group) {
        return order != null && group.target() < order.size() ? order.placed() : sent;
    }
}
