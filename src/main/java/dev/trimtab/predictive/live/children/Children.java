package dev.trimtab.predictive.live.children;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Ownership;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Reply;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Table;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.live.objects.EstimatorObject;
import dev.trimtab.predictive.live.objects.FittingJobObject;
import dev.trimtab.predictive.live.objects.Header;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Orders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes children what their owners want. The caches hold a digest of each, and no content: a child whose digest and
 * wish are as last time is done, and any other is read afresh, so that a late watch never causes a write.
 */
public final class Children {
    /** Tells that something was taken out of the wish, which comparing fields cannot. */
    private static final String WISH = "trimtab.dev/wish";

    /** Why a child is not as it should be. */
    public record Problem(PredictiveReason reason, String message) {}

    private record Settled(String wish, Header header) {}

    private record Watched(Table<Header> headers, Table<Header>.Index<String> byOwner) {}

    private final Cluster cluster;
    private final Writes writes;
    private final Map<Kind, Watched> watched = new ConcurrentHashMap<>();
    private final Map<Ref.Id, Settled> settled = new ConcurrentHashMap<>();
    private final List<Consumer<Header>> listeners = new CopyOnWriteArrayList<>();

    public Children(Cluster cluster, Writes writes, Orders orders) {
        this.cluster = cluster;
        this.writes = writes;
        for (Kind kind : List.of(
                Kind.HPA,
                Kinds.SERVICE_ACCOUNT,
                Kinds.ROLE,
                Kinds.ROLE_BINDING,
                Kinds.CRON_JOB,
                Kind.CONFIG_MAP,
                Kinds.JOB)) {
            follow(
                    cluster.watch(Query.all(kind).withLabels(Child.LABEL), object -> Header.of(kind, object)),
                    header -> header);
        }
        follow(orders.fittingJobs(), FittingJobObject::header);
        follow(orders.estimators(), EstimatorObject::header);
    }

    /** Calls the listener, on a watch's thread, with each child that comes, changes or goes. */
    public void onChange(Consumer<Header> listener) {
        listeners.add(listener);
    }

    public Optional<Header> get(Kind kind, Key key) {
        return watched(kind).headers().get(key);
    }

    public List<Header> of(Kind kind, Ref owner) {
        return watched(kind).byOwner().get(owner.uid());
    }

    /** Each change that is made is described to {@code changes}. */
    Optional<Problem> apply(Ref owner, Child child, Consumer<String> changes) {
        Ref.Id id = new Ref.Id(child.kind().kind(), child.key());
        String wish = Hashing.murmur3_128()
                .hashString(child.object().toString(), UTF_8)
                .toString();
        if (get(child.kind(), child.key())
                .map(header -> new Settled(wish, header).equals(settled.get(id)))
                .orElse(false)) {
            return Optional.empty();
        }
        child.annotated(WISH, wish);
        Reply stored = cluster.api().get(child.kind(), child.key());
        if (stored.ok() && !Ownership.holds(owner, stored.body())) {
            return Optional.of(new Problem(
                    PredictiveReason.NAME_TAKEN,
                    id + " exists and does not belong to this " + owner.kind() + ", so it is left alone"));
        }
        Outcome outcome;
        if (stored.ok() && child.isIn(stored.body())) {
            outcome = new Outcome.Done(stored.body());
        } else {
            outcome = stored.ok()
                    ? writes.patch(child.kind(), child.key(), child.patchOf(stored.body()))
                    : stored.notFound() ? writes.create(child.kind(), child.object()) : new Outcome.Failed(stored);
            if (outcome.done()) {
                changes.accept((stored.ok() ? "updated " : "created ") + id.kind() + " "
                        + id.key().name());
            }
        }
        if (outcome instanceof Outcome.Done(JsonNode object)) {
            settled.put(id, new Settled(wish, Header.of(child.kind(), object)));
        }
        return problem("write " + id, outcome);
    }

    /** Deletes the owner's children of one kind that are not among those wanted. */
    List<Problem> prune(Ref owner, Kind kind, Set<Key> wanted, Consumer<String> changes) {
        List<Problem> problems = new ArrayList<>();
        for (Header child : of(kind, owner)) {
            if (!wanted.contains(child.key()) && !child.deleting()) {
                Outcome outcome = writes.delete(kind, child.key(), child.ref().uid());
                if (outcome.done()) {
                    changes.accept("deleted " + kind.kind() + " " + child.key().name());
                } else if (!outcome.failedWith(404)) {
                    problem("delete " + child.ref(), outcome).ifPresent(problems::add);
                }
            }
        }
        return problems;
    }

    private static Optional<Problem> problem(String what, Outcome outcome) {
        return outcome.done()
                ? Optional.empty()
                : Optional.of(new Problem(PredictiveReason.WRITE_FAILED, "Cannot " + what + ": " + outcome.problem()));
    }

    private Watched watched(Kind kind) {
        return requireNonNull(watched.get(kind));
    }

    private <T> void follow(Informer<T> informer, Function<T, Header> header) {
        Table<Header> headers = new Table<>();
        watched.put(
                informer.kind(),
                new Watched(
                        headers,
                        headers.index(child ->
                                child.owner() == null ? null : child.owner().uid())));
        Consumer<Key> refresh = key -> {
            Header after;
            Header before;
            synchronized (headers) {
                after = informer.get(key).map(header).orElse(null);
                before = headers.put(key, after);
            }
            if (after == null) {
                settled.remove(new Ref.Id(informer.kind().kind(), key));
            }
            if (!Objects.equals(before, after)) {
                Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after))
                        .forEach(child -> listeners.forEach(listener -> listener.accept(child)));
            }
        };
        informer.listen(change -> refresh.accept(change.key()));
        informer.table().keys().forEach(refresh);
    }
}
