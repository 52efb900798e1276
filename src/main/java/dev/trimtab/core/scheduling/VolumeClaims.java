package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Volume;
import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.core.scheduling.storage.StorageClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The claims of the pods in a snapshot: which are in use, and which free volumes the simulation has given away. */
final class VolumeClaims {
    private final Storage storage;
    private final Map<Key, Integer> users = new HashMap<>();
    private final Map<String, Key> promisedVolumes = new HashMap<>();
    private final Map<PlacedPod, Map<String, Key>> promises = new HashMap<>();

    VolumeClaims(Storage storage) {
        this.storage = storage;
    }

    /** The claims that a pod names and that exist. */
    List<Claim> of(Pod pod) {
        List<Claim> claims = new ArrayList<>();
        keys(pod).forEach(key -> storage.claims().get(key).ifPresent(claims::add));
        return claims;
    }

    /** Adds the pod's volume rules, or the one reason for which it fits nowhere. */
    void addFilters(Pod pod, List<Filter> filters) {
        for (Volume volume : pod.spec().volumes()) {
            Key key = key(pod, volume);
            String fault = key == null ? null : fault(key, volume instanceof Volume.Ephemeral ? pod.uid() : null);
            if (key != null && fault != null) {
                FitError fitError = new FitError(FilterName.CLAIM, key.name() + " " + fault);
                filters.addFirst(_ -> fitError);
                return;
            }
        }
        List<Claim> claims = of(pod);
        for (Claim claim : claims) {
            if (claim.forOnePod()) {
                FitError inUse =
                        new FitError(FilterName.CLAIM_IN_USE, claim.key().name());
                filters.add(_ -> users.containsKey(claim.key()) ? inUse : null);
            }
            if (claim.bound()) {
                storage.volume(claim.volumeName()).map(VolumeTopology::new).ifPresent(filters::add);
            }
        }
        filters.add(new VolumeBinding(claims, storage, promisedVolumes));
        filters.add(new AttachLimit(claims, storage, this));
    }

    void arrive(PlacedPod placed) {
        keys(placed.pod()).forEach(key -> users.merge(key, 1, Integer::sum));
        if (!placed.pod().nodeName().equals(placed.node().name())) {
            Map<String, Key> taken =
                    new VolumeBinding(of(placed.pod()), storage, promisedVolumes).volumesOn(placed.node());
            taken.keySet().removeIf(promisedVolumes::containsKey);
            promises.put(placed, taken);
            promisedVolumes.putAll(taken);
        }
    }

    void leave(PlacedPod placed) {
        keys(placed.pod()).forEach(key -> users.computeIfPresent(key, (_, count) -> count == 1 ? null : count - 1));
        Map<String, Key> taken = promises.remove(placed);
        if (taken != null) {
            taken.keySet().forEach(promisedVolumes::remove);
        }
    }

    private @Nullable String fault(Key key, @Nullable String requiredOwner) {
        Claim claim = storage.claims().get(key).orElse(null);
        if (claim == null) {
            return "does not exist";
        }
        if (claim.unusable()) {
            return "is being deleted or has lost its volume";
        }
        if (requiredOwner != null && !requiredOwner.equals(claim.ownerUid())) {
            return "was not created for this pod";
        }
        if (claim.bound()) {
            return storage.volume(claim.volumeName()).isPresent() ? null : "is bound to a volume that does not exist";
        }
        boolean waits = claim.volumeName().isEmpty()
                && storage.classOf(claim).filter(StorageClass::waitsForConsumer).isPresent();
        return waits ? null : "is not bound yet";
    }

    private static Set<Key> keys(Pod pod) {
        Set<Key> keys = new LinkedHashSet<>();
        for (Volume volume : pod.spec().volumes()) {
            Key key = key(pod, volume);
            if (key != null) {
                keys.add(key);
            }
        }
        return keys;
    }

    private static @Nullable Key key(Pod pod, Volume volume) {
        return switch (volume) {
            case Volume.Claim(String name) -> new Key(pod.key().namespace(), name);
            case Volume.Ephemeral(String name) ->
                new Key(pod.key().namespace(), pod.key().name() + "-" + name);
            case Volume.Local _, Volume.InlineDisk _ -> null;
        };
    }
}
