package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Lease;
import dev.trimtab.platform.context.Pauses;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.runtime.LeaderAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The running Trimtab, as its Lease shows it. */
public record Leader(ApiServer api, Key lease) {
    static final String USUAL_NAMESPACE = "kube-system";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(250);

    /**
     * Looks in every namespace, or else where the caller may.
     *
     * @param likely where to look first
     * @param alone whether to look nowhere else
     */
    static Leader find(ApiServer api, String likely, boolean alone) {
        Key first = new Key(likely, Endpoint.NAME);
        List<JsonNode> leases = new ArrayList<>();
        if (alone
                || !api.list(Query.named(Kind.LEASE, Key.clusterWide(Endpoint.NAME)), leases::add)
                        .ok()) {
            Reply reply = api.get(Kind.LEASE, first);
            if (!reply.ok() && !reply.notFound()) {
                throw new Failure("cannot read Lease " + first + ": " + reply.problem());
            }
            leases.add(reply.body());
        }
        List<Lease> held = leases.stream()
                .filter(lease -> LeaderAddress.read(lease).isPresent())
                .map(Lease::read)
                .toList();
        List<Key> live = held.stream()
                .filter(lease -> held.size() == 1 || lease.liveAt(Instant.now().minus(PATIENCE)))
                .map(Lease::key)
                .sorted()
                .toList();
        if (live.isEmpty()) {
            throw new Failure(
                    "nobody holds a Lease named " + Endpoint.NAME + ", so nothing was changed. Is Trimtab running?"
                            + " If it has no leader now or runs with --leader-elect=false, give --wait=false and --trimtab-namespace");
        }
        if (live.size() > 1 && !live.contains(first)) {
            throw new Failure("there are several Leases, " + live + "; name one's namespace with --trimtab-namespace");
        }
        return new Leader(api, live.size() == 1 ? live.getFirst() : first);
    }

    /** That of the only Trimtab that the caller can see, or else the usual one. */
    static String namespace(ApiServer api) {
        try {
            return find(api, USUAL_NAMESPACE, false).lease().namespace();
        } catch (Failure _) {
            return USUAL_NAMESPACE;
        }
    }

    /** Returns once the leader has renewed its Lease with receipts that pass the test. */
    void await(Predicate<Set<String>> receipts, String stored) {
        Instant deadline = Instant.now().plus(PATIENCE);
        Instant renewed = null;
        while (Instant.now().isBefore(deadline)) {
            Reply reply = api.get(Kind.LEASE, lease);
            Lease seen = Lease.read(reply.body());
            if (reply.ok()
                    && renewed != null
                    && seen.held()
                    && !seen.renewed().equals(renewed)
                    && Pauses.receipts(reply.body()).filter(receipts).isPresent()) {
                return;
            }
            renewed = reply.ok() && renewed == null ? seen.renewed() : renewed;
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        throw new Failure(stored + ", but the holder of Lease " + lease + " has not confirmed it within "
                + Durations.format(PATIENCE)
                + ". It may be down, cut off, of an earlier release, or run no scaler that watches such an object");
    }
}
