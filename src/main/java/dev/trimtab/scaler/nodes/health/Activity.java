package dev.trimtab.scaler.nodes.health;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** When each group last grew or lost a node. Passes and drains share it. */
public final class Activity {
    public enum Kind {
        ADD,
        DELETE
    }

    private record Entry(Kind kind, Optional<String> group) {}

    private final Map<Entry, Instant> latest = new ConcurrentHashMap<>();

    public void note(Kind kind, String group, Instant time) {
        for (Entry entry : List.of(new Entry(kind, Optional.of(group)), new Entry(kind, Optional.empty()))) {
            latest.merge(entry, time, (one, other) -> one.isAfter(other) ? one : other);
        }
    }

    /** Without a group, in the whole cluster. */
    public Optional<Instant> last(Kind kind, @Nullable String group) {
        return Optional.ofNullable(latest.get(new Entry(kind, Optional.ofNullable(group))));
    }
}
