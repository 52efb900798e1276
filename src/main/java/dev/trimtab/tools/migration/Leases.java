package dev.trimtab.tools.migration;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Lease;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells whether Trimtab is running, by its Lease in whichever namespace. */
final class Leases {
    /** Longer than the 2 s at which Trimtab renews by default. */
    private static final Duration RENEWAL = Duration.ofSeconds(3);

    /** A Lease that lasts longer than this is taken to be live, and not waited for. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private Leases() {}

    /**
     * Watches until a Lease is renewed, or all have run out. So one whose holder has just been stopped is waited for,
     * and one whose holder's clock is behind ours still counts.
     */
    static Optional<Key> live(ApiServer api, String name, InstantSource clock) {
        Instant start = clock.instant();
        List<Lease> first = held(api, name);
        List<Lease> current = first;
        while (!current.isEmpty()) {
            Instant now = clock.instant();
            Optional<Lease> live = current.stream()
                    .filter(lease -> !first.contains(lease) || lease.liveAt(start.plus(LONGEST_WAIT)))
                    .findFirst();
            if (live.isPresent()
                    || (now.isAfter(start.plus(RENEWAL)) && current.stream().noneMatch(lease -> lease.liveAt(now)))) {
                return live.map(Lease::key);
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            current = held(api, name);
        }
        return Optional.empty();
    }

    private static List<Lease> held(ApiServer api, String name) {
        List<Lease> leases = new ArrayList<>();
        Reply reply =
                api.list(Query.named(Kind.LEASE, Key.clusterWide(name)), object -> leases.add(Lease.read(object)));
        if (!reply.ok()) {
            throw new Failure("cannot tell whether Lease " + name + " is live: " + reply.problem());
        }
        return leases.stream().filter(Lease::held).toList();
    }
}
