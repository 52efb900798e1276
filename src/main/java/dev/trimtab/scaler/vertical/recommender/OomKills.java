package dev.trimtab.scaler.vertical.recommender;

import dev.trimtab.core.model.Pod;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The latest kills of the cluster. Each VPA reads on from where it stopped, so none is lost while a target is unknown. */
public final class OomKills {
    private static final int KEPT = 5_000;

    private final TreeMap<Long, OomKill> bySequence = new TreeMap<>();
    private long latest;

    /** The kills that were asked for, and where to read on. */
    record Batch(List<OomKill> kills, long seen) {}

    public synchronized void add(OomKill kill) {
        bySequence.put(++latest, kill);
        bySequence.remove(latest - KEPT);
    }

    synchronized Batch after(long seen, String namespace, Predicate<Pod> own) {
        return new Batch(
                bySequence.tailMap(seen, false).values().stream()
                        .filter(kill -> kill.pod().key().namespace().equals(namespace) && own.test(kill.pod()))
                        .toList(),
                latest);
    }
}
