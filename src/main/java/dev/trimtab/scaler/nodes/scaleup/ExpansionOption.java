package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Resources;

/** One way to grow: so many new nodes of one group, for so many pods that request this much. */
record ExpansionOption(GroupCandidate group, int nodes, int pods, long cpuMillis, long memoryBytes) {
    /** The unrequested share of the new nodes' CPU plus that of their memory. */
    double waste() {
        Resources capacity = group.template().node().capacity();
        return unused(cpuMillis, capacity.cpuMillis()) + unused(memoryBytes, capacity.memoryBytes());
    }

    /** What the new nodes cost for each unit that their pods request. */
    double priceForWorth() {
        return group.price().perHour() * nodes / Math.max(pods * 1e-6, Price.worth(cpuMillis, memoryBytes));
    }

    private double unused(long requested, long perNode) {
        return perNode <= 0 ? 0 : 1 - requested / ((double) perNode * nodes);
    }
}
