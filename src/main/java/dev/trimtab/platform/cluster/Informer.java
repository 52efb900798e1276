package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Unreadable;
import dev.trimtab.platform.cluster.decode.Fields;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The current objects of one kind, as records. An object that cannot be read, or is past the {@link Limits}, is reported and left out, and stops
 * nothing else. Subscribers see only what comes after they subscribe, so they read the table once they have.
 */
public final class Informer<T> implements Source {

    /** A problem may quote a value of any length. */
    private static final int LONGEST_PROBLEM = 500;

    private final Query query;
    private final Function<JsonNode, T> decoder;
    private final Table<T> table;
    private final Table<Unreadable> unreadable;
    private final Broadcast<Change<T>> changes = new Broadcast<>();
    private final Broadcast<Unreadable> refusals = new Broadcast<>();
    private final Optional<Allowances> allowances;
    private final ListWatch loop;

    Informer(
            ApiServer api,
            Query query,
            Function<JsonNode, T> decoder,
            Table<T> table,
            Table<Unreadable> unreadable,
            ListWatch.Timing timing) {
        this.unreadable = unreadable;
        this.query = query;
        this.decoder = decoder;
        this.table = table;
        this.allowances = Limits.of(query.kind()).map(limits -> new Allowances(query.kind(), limits));
        this.loop = new ListWatch(api, query, timing, new ListWatch.Sink() {
            @Override
            public void put(Key key, JsonNode object) {
                read(key, object);
            }

            @Override
            public void remove(Key key) {
                allowances.ifPresent(it -> it.release(key));
                unreadable.put(key, null);
                store(key, null);
            }

            @Override
            public List<Key> wantedAgain() {
                return allowances.map(Allowances::worthAnotherLook).orElse(List.of());
            }
        });
    }

    public Kind kind() {
        return query.kind();
    }

    public Table<T> table() {
        return table;
    }

    public Optional<T> get(Key key) {
        return table.get(key);
    }

    public List<T> all() {
        return table.all();
    }

    /** Changes to the records. An update that leaves a record equal is none. */
    public Multi<Change<T>> changes() {
        return changes.stream();
    }

    /** The keys that are there at subscription, and then each key that changes. */
    public Multi<Key> keys() {
        return Broadcast.merged(List.of(changes().map(Change::key), present()));
    }

    /** The keys that are there at subscription. Merge it after the changes, so that none falls between the two. */
    public Multi<Key> present() {
        return Multi.createFrom().items(() -> table.keys().stream());
    }

    public void listen(Consumer<Change<T>> listener) {
        changes.listen(listener);
    }

    /** Whether the object exists but is left out. What belongs to such an object must not be swept away. */
    public boolean isUnreadable(Key key) {
        return unreadable.get(key).isPresent();
    }

    public List<Unreadable> unreadable() {
        return unreadable.all();
    }

    /** Calls the listener for each object that is unreadable now or becomes so. */
    public void onUnreadable(Consumer<Unreadable> listener) {
        refusals.listen(listener);
        unreadable().forEach(listener);
    }

    public boolean synced() {
        return loop.synced();
    }

    /** Whether the API server does not serve this kind, as when its CRD is not installed. */
    public boolean absent() {
        return loop.absent();
    }

    @Override
    public Optional<String> waitingFor() {
        return loop.synced() ? Optional.empty() : Optional.of(loop.problem());
    }

    /** Why the table may be out of date, if it may. */
    public Optional<String> staleness() {
        return loop.stale()
                ? Optional.of("the watch of " + query.kind() + " is not current: " + loop.problem())
                : Optional.empty();
    }

    ListWatch loop() {
        return loop;
    }

    private void read(Key key, JsonNode object) {
        T decoded;
        try {
            List<Unreadable> pastLimits =
                    allowances.map(it -> it.admit(key, object)).orElse(List.of());
            pastLimits.forEach(this::refuse);
            if (pastLimits.stream().anyMatch(refusal -> refusal.object().key().equals(key))) {
                return;
            }
            decoded = decoder.apply(object);
        } catch (RuntimeException e) {
            allowances.ifPresent(it -> it.release(key));
            refuse(new Unreadable(
                    query.kind().ref(key, Fields.uid(object)),
                    Ascii.truncate(Objects.toString(e.getMessage(), e.toString()), LONGEST_PROBLEM, "..."),
                    object.at("/spec/nodeName").asText("")));
            return;
        }
        store(key, decoded);
        unreadable.put(key, null);
    }

    private void refuse(Unreadable refusal) {
        Key key = refusal.object().key();
        boolean isNew = !refusal.equals(unreadable.put(key, refusal));
        store(key, null);
        if (isNew) {
            refusals.send(refusal);
        }
    }

    private void store(Key key, @Nullable T after) {
        T before = table.get(key).orElse(null);
        if (!Objects.equals(before, after)) {
            table.put(key, after);
            changes.send(new Change<>(key, before, after));
        }
    }
}
