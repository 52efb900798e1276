package dev.trimtab.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells once whether a program is running, by its Lease in whichever namespace. */
final class Leases {
    /** Longer than the 2 s at which Trimtab and Cluster Autoscaler renew by default. */
    private static final Duration RENEWAL = Duration.ofSeconds(3);

    private Leases() {}

    /** One that looks expired is read again, since its holder's clock may be behind ours. */
    static Optional<Key> live(ApiServer api, String name, InstantSource clock) {
        List<JsonNode> held = held(api, name);
        Optional<JsonNode> fresh = held.stream()
                .filter(lease -> Fields.time(lease.at("/spec/renewTime"))
                        .plusSeconds(lease.at("/spec/leaseDurationSeconds").asLong(60))
                        .isAfter(clock.instant()))
                .findFirst();
        if (fresh.isPresent() || held.isEmpty()) {
            return fresh.map(Fields::key);
        }
        Uninterruptibles.sleepUninterruptibly(RENEWAL);
        return held(api, name).stream()
                .filter(lease -> !held.contains(lease))
                .findFirst()
                .map(Fields::key);
    }

    private static List<JsonNode> held(ApiServer api, String name) {
        List<JsonNode> leases = new ArrayList<>();
        Reply reply = api.list(Query.named(Kind.LEASE, Key.clusterWide(name)), leases::add);
        if (!reply.ok()) {
            throw new Failure("cannot tell whether Lease " + name + " is live: " + reply.problem());
        }
        return leases.stream()
                .filter(lease -> !lease.at("/spec/holderIdentity").asText("").isEmpty())
                .toList();
    }
}
