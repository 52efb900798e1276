package dev.trimtab.cluster;

import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The Lease of a program that a scaler replaces. While it is live, the scaler stands down. We never write it. */
public final class ForeignLease implements Source {
    private record Holder(String identity, Instant renewed, Duration duration) {}

    private final Key key;
    private final InstantSource clock;
    private final Informer<Holder> lease;

    /** When we last saw it renewed, for a holder whose clock is behind ours. */
    private volatile Instant seenRenewed = Instant.EPOCH;

    public ForeignLease(Cluster cluster, Key key, InstantSource clock) {
        this.key = key;
        this.clock = clock;
        this.lease = cluster.watch(
                Query.named(Kind.LEASE, key),
                object -> new Holder(
                        object.at("/spec/holderIdentity").asText(""),
                        Fields.time(object.at("/spec/renewTime")),
                        Duration.ofSeconds(
                                object.at("/spec/leaseDurationSeconds").asLong(60))));
        lease.listen(change -> {
            Holder before = change.before();
            if (before != null && change.latest().renewed().isAfter(before.renewed())) {
                seenRenewed = clock.instant();
            }
        });
    }

    /** Whether somebody holds it now. */
    public boolean live() {
        return lease.get(key)
                .filter(holder -> !holder.identity().isEmpty())
                .map(holder ->
                        Collections.max(List.of(holder.renewed(), seenRenewed)).plus(holder.duration()))
                .filter(clock.instant()::isBefore)
                .isPresent();
    }

    public String describe() {
        return "Lease " + key + " is live, so the program that this scaler replaces is still running";
    }

    /** Only whether the Lease has been read; see {@link #live}. */
    @Override
    public Optional<String> waitingFor() {
        return lease.waitingFor();
    }
}
