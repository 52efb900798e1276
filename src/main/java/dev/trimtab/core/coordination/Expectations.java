package dev.trimtab.core.coordination;

import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The latest {@link ExpectedPods} of each source. What is not renewed expires, and then reserves nothing. */
public final class Expectations {
    private final Map<Ref.Id, ExpectedPods> bySource = new ConcurrentHashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    public void publish(ExpectedPods pods) {
        ExpectedPods before = bySource.put(pods.source().id(), pods);
        if (before == null
                || before.count() != pods.count()
                || !before.shape().spec().equals(pods.shape().spec())) {
            listeners.forEach(Runnable::run);
        }
    }

    public void withdraw(Ref.Id source) {
        if (bySource.remove(source) != null) {
            listeners.forEach(Runnable::run);
        }
    }

    public List<ExpectedPods> current(Instant now) {
        bySource.values().removeIf(pods -> !pods.expires().isAfter(now));
        return bySource.values().stream()
                .filter(pods -> pods.count() > 0)
                .sorted(Comparator.comparing(pods -> pods.source().key()))
                .toList();
    }

    public void onChange(Runnable listener) {
        listeners.add(listener);
    }
}
