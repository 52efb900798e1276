package dev.trimtab.platform.crds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.serving.Endpoint;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Creates the CRDs of the scalers that act, and keeps Trimtab's own current. They are not among the manifests, because
 * a tool that removes those would delete every object of these kinds with them. Somebody else's CRD is never changed.
 */
public final class CrdInstaller implements Runnable {
    private static final String CHECKSUM = "trimtab.dev/checksum";

    private final Cluster cluster;
    private final Writes writes;
    private final Journal journal;
    private final InstantSource clock;
    private final List<Crd> wanted;
    private final Set<Crd> settled = new HashSet<>();

    public CrdInstaller(Cluster cluster, Writes writes, Journal journal, Predicate<Scaler> acts, InstantSource clock) {
        this.cluster = cluster;
        this.writes = writes;
        this.journal = journal;
        this.clock = clock;
        this.wanted = Crd.ALL.stream().filter(crd -> acts.test(crd.scaler())).toList();
    }

    /** Cheap to call often: it asks the API server once for each CRD, and again only if that has gone missing. */
    @Override
    public synchronized void run() {
        wanted.stream()
                .filter(crd -> (!settled.contains(crd) && !crd.onDemand()) || cluster.misses(crd.name()))
                .toList()
                .forEach(this::install);
    }

    private void install(Crd crd) {
        Reply stored = cluster.api().get(Kind.CRD, Key.clusterWide(crd.name()));
        ObjectNode definition = crd.definition();
        String checksum =
                Hashing.sha256().hashString(definition.toString(), UTF_8).toString();
        boolean ours = crd.inOwnGroup()
                || Endpoint.NAME.equals(Fields.labels(stored.body()).get(Endpoint.MANAGED_BY));
        boolean due = stored.notFound()
                || (stored.ok()
                        && ours
                        && !checksum.equals(Fields.annotations(stored.body()).get(CHECKSUM)));
        if (due) {
            definition.withObject("/metadata/labels").put(Endpoint.MANAGED_BY, Endpoint.NAME);
            definition.withObject("/metadata/annotations").put(CHECKSUM, checksum);
            // Unforced, the write fails where upstream's definition has been applied over ours.
            report(crd, writes.apply(Kind.CRD, definition, crd.inOwnGroup()), stored.ok() ? "Updated" : "Created");
        } else if (stored.ok() || (stored.code() == 403 && !cluster.misses(crd.name()))) {
            settle(crd);
        } else {
            warn(crd, stored.problem());
        }
    }

    private void report(Crd crd, WriteResult outcome, String verb) {
        if (outcome.done() || outcome.failedWith(409)) {
            settle(crd);
        } else {
            warn(crd, outcome.problem());
        }
        if (outcome.done()) {
            journal.record(decision(crd, Action.RECONCILE, CommonReason.CRD_INSTALLED, verb + " CRD " + crd.name()));
        }
    }

    private void settle(Crd crd) {
        settled.add(crd);
        journal.forget(crd.scaler(), Decision.wholeScaler(crd.scaler()).id(), crd.name());
    }

    private void warn(Crd crd, String problem) {
        journal.record(decision(
                        crd,
                        Action.HOLD,
                        CommonReason.CRD_NOT_INSTALLED,
                        "Cannot install CRD " + crd.name() + ": " + problem)
                .asWarning());
    }

    private Decision decision(Crd crd, Action action, Reason reason, String message) {
        return Decision.of(clock.instant(), crd.scaler(), Decision.wholeScaler(crd.scaler()), action, reason, message)
                .onTopic(crd.name());
    }
}
