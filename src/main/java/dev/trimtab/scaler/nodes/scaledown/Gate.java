package dev.trimtab.scaler.nodes.scaledown;

/** One condition for a node's removal. A gate is made for one pass, and is asked about its nodes in turn. */
interface Gate {
    /** The {@code gate} fact of a Decision. */
    String name();

    GateResult check(NodeCandidate candidate);

    /** Whether later gates are still asked after this one has said no, so that the node's clock goes on. */
    default boolean leavesClockRunning() {
        return false;
    }
}
