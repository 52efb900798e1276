package dev.trimtab.runtime;

import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.coordination.Brakes;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.model.Key;
import java.util.Optional;

/** The brakes of the running controller: the pause that is stored in the cluster, and the health of its watches. */
final class LiveBrakes implements Brakes {
    private final Cluster cluster;
    private final Key key;
    private final Informer<Pause> pause;

    LiveBrakes(Cluster cluster, String namespace) {
        this.cluster = cluster;
        this.key = Pause.key(namespace);
        this.pause = cluster.watch(Query.named(Kind.CONFIG_MAP, key), Pause::read);
    }

    boolean paused() {
        return pause.get(key).isPresent();
    }

    @Override
    public Optional<Brake> engaged() {
        return pause.get(key)
                .map(stored -> new Brake(CommonReason.PAUSED, stored.describe()))
                .or(() -> pause.waitingFor()
                        .or(cluster::staleness)
                        .map(why -> new Brake(CommonReason.STALE_VIEW, "Nothing shrinks while " + why)));
    }
}
