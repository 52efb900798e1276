package dev.trimtab.runtime;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.context.Pauses;
import java.util.Optional;

/** The brakes of the running controller: the pause that is stored in the cluster, and the health of its watches. */
record LiveBrakes(Cluster cluster, Pauses pauses) implements Brakes {
    @Override
    public Optional<Brake> engaged() {
        return pauses.ofCluster()
                .map(stored -> new Brake(CommonReason.PAUSED, stored.describe()))
                .or(() -> pauses.waitingFor()
                        .or(cluster::staleness)
                        .map(why -> new Brake(CommonReason.STALE_VIEW, "Nothing shrinks while " + why)));
    }
}
