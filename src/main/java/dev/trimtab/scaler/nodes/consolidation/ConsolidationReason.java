package dev.trimtab.scaler.nodes.consolidation;

import dev.trimtab.core.decision.Reason;

/** What is said about moves, and about the nodes that take part in none. */
public enum ConsolidationReason implements Reason {
    CONSOLIDATING,
    CONSOLIDATED,
    /** The move waits for its new nodes, or for a drain. */
    CONSOLIDATION_UNDER_WAY,
    /** Something about the node or its pods keeps it. */
    NOT_MOVABLE,
    /** The node is new, or the cluster has changed lately. */
    TOO_SOON,
    NOTHING_CHEAPER,
    SAVING_TOO_SMALL,
    /** A forecast, or the recent past, says that the move would soon be undone. */
    ROOM_NEEDED_SOON,
    BETTER_MOVE_FIRST,
    PRICE_KNOWN,
    PRICE_ESTIMATED,
    PRICE_UNREADABLE
}
