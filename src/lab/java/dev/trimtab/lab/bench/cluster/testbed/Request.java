package dev.trimtab.lab.bench.cluster.testbed;

import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import java.time.Instant;
import java.util.List;

/**
 * A request that the API server has answered, or for a watch has begun to.
 *
 * @param resource as RBAC names it, without the group: {@code deployments/scale}
 * @param version of the object that a write returned; otherwise 0
 */
public record Request(
        Instant received,
        Instant answered,
        String user,
        String verb,
        String group,
        String resource,
        Key key,
        int code,
        long version) {
    public boolean writes() {
        return !List.of("get", "list", "watch").contains(verb);
    }

    public boolean is(String wantedVerb, Kind kind) {
        return verb.equals(wantedVerb)
                && resource.equals(kind.plural())
                && group.equals(kind.ref(key, "").group());
    }

    public boolean succeeded() {
        return code / 100 == 2;
    }
}
