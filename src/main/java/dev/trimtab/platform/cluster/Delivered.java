package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The version of each object that a watch has handed on, so that a new list decodes only what has changed. */
final class Delivered {
    private static final long UNKNOWN = 0;

    /** Fingerprints of UID and version, which take a tenth of the room of their text. */
    private final Map<Key, Long> versions = new HashMap<>();

    /** Needs only the object's {@code metadata}. */
    boolean has(JsonNode object) {
        long known = versions.getOrDefault(Fields.key(object), UNKNOWN);
        return known != UNKNOWN && known == fingerprint(object);
    }

    /** If the delivery fails, the key is remembered and its version is not. */
    void add(Key key, JsonNode object, Runnable delivery) {
        versions.put(key, UNKNOWN);
        delivery.run();
        versions.put(key, fingerprint(object));
    }

    /** Makes the next list hand the object on, even if it has not changed. */
    void forgetVersion(Key key) {
        versions.replace(key, UNKNOWN);
    }

    void remove(Key key) {
        versions.remove(key);
    }

    /** A copy. */
    Set<Key> keys() {
        return new HashSet<>(versions.keySet());
    }

    private static long fingerprint(JsonNode object) {
        String version = Fields.resourceVersion(object);
        return version.isEmpty()
                ? UNKNOWN
                : Hashing.murmur3_128()
                        .hashUnencodedChars(Fields.uid(object) + "/" + version)
                        .asLong();
    }
}
