package dev.trimtab.vertical.live;

import com.google.common.cache.CacheBuilder;
import dev.trimtab.cluster.Broadcast;
import dev.trimtab.cluster.Change;
import dev.trimtab.cluster.Informer;
import dev.trimtab.model.Key;
import dev.trimtab.model.Pod;
import dev.trimtab.vertical.VerticalScaler;
import dev.trimtab.vertical.recommender.OomKill;
import io.smallrye.mutiny.Multi;
import java.time.InstantSource;
import java.util.Map;
import java.util.stream.Stream;

/** Tells the brain of each OOM kill as it is seen, from pods' statuses and from kubelets' Events. */
final class KillWatch {
    private static final int DEPARTED_PODS_KEPT = 256;

    private final VerticalScaler scaler;
    private final Informer<Pod> pods;
    private final InstantSource clock;
    private final Broadcast<Pod> victims = new Broadcast<>();
    /** A StatefulSet deletes an evicted pod at once, often before the Event arrives. */
    private final Map<Key, Pod> departed = CacheBuilder.newBuilder()
            .maximumSize(DEPARTED_PODS_KEPT)
            .<Key, Pod>build()
            .asMap();

    KillWatch(VerticalScaler scaler, Informer<Pod> pods, InstantSource clock) {
        this.scaler = scaler;
        this.pods = pods;
        this.clock = clock;
    }

    Multi<Pod> victims() {
        return victims.stream();
    }

    void start(Informer<MemoryEviction> evictions) {
        pods.listen(this::podChanged);
        pods.all().forEach(pod -> scaler.podChanged(null, pod, clock.instant()));
        evictions.listen(change -> {
            if (change.before() == null) {
                evicted(change.latest());
            }
        });
        evictions.all().forEach(this::evicted);
    }

    private void podChanged(Change<Pod> change) {
        Pod pod = change.latest();
        if (change.after() == null) {
            departed.put(pod.key(), pod);
        } else if (scaler.podChanged(change.before(), pod, clock.instant())) {
            victims.send(pod);
        }
    }

    private void evicted(MemoryEviction eviction) {
        Key key = eviction.pod().key();
        Stream.concat(pods.get(key).stream(), Stream.ofNullable(departed.get(key)))
                .filter(pod ->
                        eviction.pod().uid().isEmpty() || eviction.pod().uid().equals(pod.uid()))
                .filter(_ -> OomKill.isRecent(eviction.time(), clock.instant()))
                .findFirst()
                .ifPresent(pod -> {
                    eviction.kills(pod).forEach(scaler::outOfMemory);
                    victims.send(pod);
                });
    }
}
