package dev.trimtab.scaler.vertical.live;

import com.google.common.cache.CacheBuilder;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.recommender.OomKill;
import io.smallrye.mutiny.Multi;
import java.time.InstantSource;
import java.util.Map;
import java.util.stream.Stream;

/** Tells the scaler of each OOM kill as it is seen, from pods' statuses and from kubelets' Events. */
public final class KillWatch {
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

    public KillWatch(VerticalScaler scaler, Informer<Pod> pods, InstantSource clock) {
        this.scaler = scaler;
        this.pods = pods;
        this.clock = clock;
    }

    public Multi<Pod> victims() {
        return victims.stream();
    }

    public void start(Informer<MemoryEviction> evictions) {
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
