package dev.trimtab.lab.bench.cluster.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.EvictingQueue;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** The synthetic API server's objects, as JSON text, and their recent changes. It validates and defaults nothing. */
final class SyntheticStore {
    private static final int CHANGES_KEPT = 20_000;

    record Stored(Key key, Map<String, String> labels, Buffer json) {
        ObjectNode tree() {
            return (ObjectNode) Json.parse(json.toString());
        }
    }

    /** A change to an object of one collection. The type is a watch event's. */
    record Event(long version, String collection, String type, Stored object) {}

    private final Map<String, ConcurrentNavigableMap<Key, Stored>> collections = new ConcurrentHashMap<>();
    private final EvictingQueue<Event> changes = EvictingQueue.create(CHANGES_KEPT);
    private final Set<Consumer<Event>> watchers = ConcurrentHashMap.newKeySet();
    private long version = 1;
    private long oldest;

    /** The collection is named by its cluster-wide path. */
    ConcurrentNavigableMap<Key, Stored> objects(String collection) {
        return collections.computeIfAbsent(collection, _ -> new ConcurrentSkipListMap<>());
    }

    synchronized long version() {
        return version;
    }

    /** Stores an object, unless it is as it was, and returns what is stored. */
    synchronized ObjectNode put(String collection, ObjectNode object) {
        Key key = Fields.key(object);
        Stored before = objects(collection).get(key);
        ObjectNode metadata = object.withObjectProperty("metadata");
        if (before == null) {
            metadata.put("uid", UUID.randomUUID().toString())
                    .put(
                            "creationTimestamp",
                            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                    .put("generation", 1);
            // The real server's bookkeeping is a third of an object's size, which a client must read past.
            ObjectNode owned = fieldsOf(object);
            metadata.putArray("managedFields")
                    .addObject()
                    .put("manager", "bench")
                    .set("fieldsV1", owned);
        } else if (before.tree().equals(object)) {
            return object;
        } else if (!before.tree().path("spec").equals(object.path("spec"))) {
            metadata.put("generation", metadata.path("generation").asInt() + 1);
        }
        objects(collection).put(key, announce(collection, before == null ? "ADDED" : "MODIFIED", object));
        return object;
    }

    synchronized void remove(String collection, Key key) {
        Stored gone = objects(collection).remove(key);
        if (gone != null) {
            announce(collection, "DELETED", gone.tree());
        }
    }

    /** Replays what came after this version, and then follows. Returns false if that is too long ago. */
    synchronized boolean watch(long from, Consumer<Event> watcher) {
        if (from < Math.max(oldest, version - CHANGES_KEPT)) {
            return false;
        }
        changes.stream().filter(event -> event.version() > from).forEach(watcher);
        watchers.add(watcher);
        return true;
    }

    void unwatch(Consumer<Event> watcher) {
        watchers.remove(watcher);
    }

    synchronized void forgetChanges() {
        oldest = ++version;
    }

    private Stored announce(String collection, String type, ObjectNode object) {
        object.withObjectProperty("metadata").put("resourceVersion", Long.toString(++version));
        Stored stored = new Stored(Fields.key(object), Fields.labels(object), Buffer.buffer(object.toString()));
        Event event = new Event(version, collection, type, stored);
        changes.add(event);
        watchers.forEach(watcher -> watcher.accept(event));
        return stored;
    }

    private static ObjectNode fieldsOf(JsonNode value) {
        ObjectNode fields = Json.object();
        if (value.isObject()) {
            value.forEachEntry((name, child) -> fields.set("f:" + name, fieldsOf(child)));
        } else {
            value.valueStream()
                    .filter(item -> item.has("name") || item.has("type"))
                    .forEach(item -> fields.set(
                            "k:{\"name\":" + item.path(item.has("name") ? "name" : "type") + "}", fieldsOf(item)));
        }
        return fields;
    }
}
