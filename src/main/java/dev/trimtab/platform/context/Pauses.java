package dev.trimtab.platform.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.trimtab.core.attention.Attention;
import dev.trimtab.core.attention.Problem;
import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The pauses that are in force, of the cluster and of single workloads, and the receipts that the leader gives for them. */
public final class Pauses {
    /** On the Lease: a short code for each pause that the leader has taken up. */
    private static final String RECEIPTS = "trimtab.dev/pauses";

    /** Their codes fill a third of what an object's annotations may hold. */
    private static final int MOST_RECEIPTS = 10_000;

    private final Key key;
    private final Informer<Pause> ofCluster;
    private final Key freezeKey;
    private final Informer<Freeze> freezes;
    private final List<Table<Workload>.Index<Boolean>> annotated;
    private final InstantSource clock;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile String receipts = "";

    public Pauses(Cluster cluster, String namespace, InstantSource clock) {
        this.key = Pause.key(namespace);
        this.ofCluster = cluster.watch(Query.named(Kind.CONFIG_MAP, key), Pause::read);
        this.freezeKey = Freeze.key(namespace);
        this.freezes = cluster.watch(Query.named(Kind.CONFIG_MAP, freezeKey).ifAllowed(), Freeze::read);
        this.annotated = Arrays.stream(WorkloadKind.values())
                .map(kind -> cluster.view()
                        .workloads(kind)
                        .<Boolean>index(workload -> WorkloadPause.annotates(workload) ? true : null))
                .toList();
        this.clock = clock;
    }

    public static String receipt(Pause pause) {
        return Attempt.fingerprint(pause);
    }

    public static String receipt(Freeze freeze) {
        return Attempt.fingerprint(freeze);
    }

    public static String receipt(WorkloadPause pause) {
        return Attempt.fingerprint(
                pause.workload(), pause.until(), pause.replicas().orElse(-1));
    }

    /** Empty for a leader that gives none, as one of an earlier release. */
    public static Optional<Set<String>> receipts(JsonNode lease) {
        return Optional.ofNullable(Fields.annotations(lease).get(RECEIPTS))
                .map(codes -> Set.copyOf(Splitter.on(' ').splitToList(codes)));
    }

    public Optional<Pause> ofCluster() {
        Instant now = clock.instant();
        return ofCluster
                .get(key)
                .filter(pause -> pause.inForce(now))
                .or(() -> freezes.get(freezeKey).flatMap(freeze -> freeze.at(now)));
    }

    /** A pause that somebody has to end or correct. A freeze that keeps its schedule is none. */
    public Optional<Problem> problem() {
        Instant now = clock.instant();
        return ofCluster
                .get(key)
                .filter(pause -> pause.inForce(now))
                .map(pause -> Attention.pause(key, pause.since(), pause.describe()))
                .or(() -> freezes.get(freezeKey)
                        .filter(Freeze.Unreadable.class::isInstance)
                        .flatMap(freeze -> freeze.at(now))
                        .map(pause -> Attention.pause(freezeKey, pause.since(), pause.describe())));
    }

    public Optional<String> waitingFor() {
        return ofCluster.waitingFor().or(freezes::waitingFor);
    }

    /** For whatever does not ask the brakes by itself before it acts. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Pauses also end with time alone, so this is called every second. */
    public void refresh() {
        Instant now = clock.instant();
        String current = Streams.concat(
                        ofCluster().map(Pauses::receipt).stream(),
                        freezes.get(freezeKey).map(Pauses::receipt).stream(),
                        annotated.stream()
                                .flatMap(index -> index.get(true).stream())
                                .flatMap(workload -> WorkloadPause.of(workload, now).stream())
                                .map(Pauses::receipt)
                                .sorted())
                .limit(MOST_RECEIPTS)
                .collect(Collectors.joining(" "));
        if (!current.equals(receipts)) {
            listeners.forEach(Runnable::run);
            receipts = current;
        }
    }

    public void addReceipts(ObjectNode lease) {
        lease.withObject("/metadata/annotations").put(RECEIPTS, receipts);
    }
}
