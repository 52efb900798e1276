package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.core.scheduling.storage.PersistentVolume;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.core.scheduling.storage.StorageClass;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A claim that waits for its first consumer needs a free volume that the node reaches, or one that can be made there. */
final class VolumeBinding implements Filter {
    private static final Comparator<PersistentVolume> SMALLEST_FIRST =
            Comparator.comparingLong(PersistentVolume::bytes).thenComparing(PersistentVolume::name);

    private record Waiting(
            Claim claim, List<PersistentVolume> candidates, Predicate<Map<String, String>> provisionable) {}

    private final List<Waiting> waiting;
    private final Map<String, Key> promisedVolumes;

    VolumeBinding(List<Claim> claims, Storage storage, Map<String, Key> promisedVolumes) {
        this.promisedVolumes = promisedVolumes;
        this.waiting = claims.stream()
                .filter(claim -> !claim.bound())
                .sorted(Comparator.comparingLong(Claim::bytes))
                .map(claim -> new Waiting(claim, candidates(claim, storage), provisionable(claim, storage)))
                .toList();
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        if (waiting.isEmpty()) {
            return null;
        }
        Map<String, Key> found = volumesOn(node);
        for (Waiting each : waiting) {
            Claim claim = each.claim();
            boolean elsewhere =
                    !claim.selectedNode().isEmpty() && !claim.selectedNode().equals(node.name());
            if (elsewhere
                    || !(found.containsValue(claim.key())
                            || each.provisionable().test(node.node().labels()))) {
                return new FitError(FilterName.VOLUME_BINDING, claim.key().name());
            }
        }
        return null;
    }

    /** The existing volumes that the claims would take on this node, each with its claim. */
    Map<String, Key> volumesOn(NodeInfo node) {
        Map<String, Key> found = new HashMap<>();
        for (Waiting each : waiting) {
            Key claim = each.claim().key();
            for (PersistentVolume volume : each.candidates()) {
                if (promisedVolumes.getOrDefault(volume.name(), claim).equals(claim)
                        && volume.reachableFrom(node.node().labels())
                        && found.putIfAbsent(volume.name(), claim) == null) {
                    break;
                }
            }
        }
        return found;
    }

    private static List<PersistentVolume> candidates(Claim claim, Storage storage) {
        if (!claim.selectedNode().isEmpty()) {
            return List.of();
        }
        List<PersistentVolume> reserved = storage.reservedFor(claim).stream()
                .filter(volume -> suits(volume, claim))
                .toList();
        return !reserved.isEmpty()
                ? reserved
                : storage.freeVolumes(claim.storageClass()).stream()
                        .filter(volume -> suits(volume, claim)
                                && claim.selector().matches(volume.labels())
                                && volume.accessModes().containsAll(claim.accessModes()))
                        .sorted(SMALLEST_FIRST)
                        .toList();
    }

    private static boolean suits(PersistentVolume volume, Claim claim) {
        return !volume.deleting()
                && volume.bytes() >= claim.bytes()
                && volume.block() == claim.block()
                && volume.storageClass().equals(claim.storageClass())
                && volume.attributesClass().equals(claim.attributesClass());
    }

    private static Predicate<Map<String, String>> provisionable(Claim claim, Storage storage) {
        StorageClass storageClass = storage.classOf(claim).orElse(null);
        if (storageClass == null) {
            return _ -> false;
        }
        if (storage.drivers()
                .get(Key.clusterWide(storageClass.provisioner()))
                .filter(Csi.Driver::reportsCapacity)
                .isEmpty()) {
            return storageClass::provisionsOn;
        }
        List<Csi.Capacity> enough = storage.capacitiesOf(storageClass.name()).stream()
                .filter(capacity -> capacity.largestBytes() >= claim.bytes())
                .toList();
        return labels -> storageClass.provisionsOn(labels)
                && enough.stream().anyMatch(capacity -> capacity.nodes().matches(labels));
    }
}
