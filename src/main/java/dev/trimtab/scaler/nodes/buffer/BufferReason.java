package dev.trimtab.scaler.nodes.buffer;

import dev.trimtab.core.decision.Reason;

public enum BufferReason implements Reason {
    BUFFER_READY,
    /** Its template or workload is missing, or its limits give no count. */
    BUFFER_NOT_READY,
    /** It has a strategy that is left to another controller. */
    OTHER_STRATEGY
}
