package dev.trimtab.scaler.predictive.live.children;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.Ownership;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import dev.trimtab.scaler.predictive.spec.FittingJobObject;
import dev.trimtab.scaler.predictive.spec.ObjectHeader;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The watches of generated objects. They hold a digest of each and no content, which the SDK's own informers would keep whole. */
public final class Children {
    /** On every child, so that the watches hold nothing else. */
    public static final String LABEL = "trimtab.dev/predictive";

    /** The digest of what was desired, and the child as it then was. */
    private record Reconciled(String desired, ObjectHeader header) {}

    private record Watched(Table<ObjectHeader> headers, Table<ObjectHeader>.Index<String> byOwner) {}

    private final Map<Kind, Watched> watched = new ConcurrentHashMap<>();
    private final Map<Ref.Id, Reconciled> reconciled = new ConcurrentHashMap<>();
    private final Broadcast<ObjectHeader> changes = new Broadcast<>();

    public Children(Cluster cluster, ForecastRequests requests) {
        for (Kind kind : List.of(
                Kind.HPA,
                PredictiveKinds.SERVICE_ACCOUNT,
                PredictiveKinds.ROLE,
                PredictiveKinds.ROLE_BINDING,
                PredictiveKinds.CRON_JOB,
                Kind.CONFIG_MAP,
                PredictiveKinds.JOB)) {
            follow(
                    cluster.watch(Query.all(kind).withLabels(LABEL), object -> ObjectHeader.of(kind, object)),
                    header -> header);
        }
        follow(requests.fittingJobs(), FittingJobObject::header);
        follow(requests.estimators(), EstimatorObject::header);
    }

    public static ObjectMetaBuilder metadata(String name, Ref owner) {
        return Metadata.of(new Key(owner.key().namespace(), name))
                .addToLabels(Endpoint.MANAGED_BY, Endpoint.NAME)
                .addToLabels(LABEL, "true")
                .withOwnerReferences(Ownership.reference(owner));
    }

    /** Each child that comes, changes or goes, on a watch's thread. */
    public Broadcast<ObjectHeader> changes() {
        return changes;
    }

    public Optional<ObjectHeader> get(Kind kind, Key key) {
        return watched(kind).headers().get(key);
    }

    public List<ObjectHeader> of(Kind kind, Ref owner) {
        return watched(kind).byOwner().get(owner.uid());
    }

    /** Whether neither the child nor what is desired of it has changed since it was last reconciled. */
    boolean isCurrent(Kind kind, Key key, String desired) {
        return get(kind, key)
                .map(header -> new Reconciled(desired, header)
                        .equals(reconciled.get(header.ref().id())))
                .orElse(false);
    }

    void markCurrent(Kind kind, JsonNode stored, String desired) {
        ObjectHeader header = ObjectHeader.of(kind, stored);
        reconciled.put(header.ref().id(), new Reconciled(desired, header));
    }

    private Watched watched(Kind kind) {
        return requireNonNull(watched.get(kind));
    }

    private <T> void follow(Informer<T> informer, Function<T, ObjectHeader> header) {
        Table<ObjectHeader> headers = new Table<>();
        watched.put(
                informer.kind(),
                new Watched(
                        headers,
                        headers.index(child ->
                                child.owner() == null ? null : child.owner().uid())));
        Consumer<Key> refresh = key -> {
            ObjectHeader after;
            ObjectHeader before;
            synchronized (headers) {
                after = informer.get(key).map(header).orElse(null);
                before = headers.put(key, after);
            }
            if (after == null) {
                reconciled.remove(new Ref.Id(informer.kind().kind(), key));
            }
            if (!Objects.equals(before, after)) {
                new Change<>(key, before, after).versions().forEach(changes::send);
            }
        };
        informer.listen(change -> refresh.accept(change.key()));
        informer.table().keys().forEach(refresh);
    }
}
