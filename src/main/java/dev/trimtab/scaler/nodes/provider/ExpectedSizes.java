package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.scaler.nodes.group.Instance;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Our changes that a provider's reads may not show yet, and those whose answer was lost. */
public final class ExpectedSizes {

    /** The target has passed through every size from {@code least} to {@code most} on our account. */
    private record Expected(int target, int least, int most, Instant until) {}

    private record Leaving(String group, String instance) {}

    private final Duration patience;
    private final InstantSource clock;
    private final Map<String, Expected> targets = new HashMap<>();
    private final Map<Leaving, Instant> leaving = new HashMap<>();

    public ExpectedSizes(Duration patience, InstantSource clock) {
        this.patience = patience;
        this.clock = clock;
    }

    public synchronized void changed(String group, int from, int to, List<Instance> deleted) {
        Instant until = clock.instant().plus(patience);
        targets.merge(
                group,
                new Expected(to, Math.min(from, to), Math.max(from, to), until),
                (old, next) -> new Expected(to, Math.min(old.least, next.least), Math.max(old.most, next.most), until));
        deleted.forEach(instance -> leaving.put(new Leaving(group, instance.id()), until));
    }

    /** The provider is believed again once it shows our size, or one that no lag explains. */
    public synchronized int target(String group, int reported) {
        Expected expected = targets.get(group);
        if (expected != null
                && reported != expected.target
                && reported >= expected.least
                && reported <= expected.most) {
            return expected.target;
        }
        targets.remove(group);
        return reported;
    }

    public synchronized Instance seen(String group, Instance instance) {
        return leaving.containsKey(new Leaving(group, instance.id()))
                ? Instance.of(instance.id(), Instance.State.DELETING)
                : instance;
    }

    public synchronized void expire() {
        Instant now = clock.instant();
        targets.values().removeIf(expected -> now.isAfter(expected.until));
        leaving.values().removeIf(now::isAfter);
    }
}
