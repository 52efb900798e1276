package dev.trimtab.core.model;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The cluster's devices and claims. */
public final class Devices {
    private final Table<DeviceClass> classes = new Table<>();
    private final Table<ResourceSlice> slices = new Table<>();
    private final Table<ResourceClaim> claims = new Table<>();
    private final Table<DeviceRequests> templates = new Table<>();
    private final Table<ResourceSlice>.Index<String> slicesByNode = slices.index(ResourceSlice::nodeName);
    private final Table<ResourceSlice>.Index<ResourceSlice.Pool> slicesByPool = slices.index(ResourceSlice::pool);
    private final Table<ResourceClaim>.Index<ResourceClaim.Origin> claimsByOrigin = claims.index(ResourceClaim::origin);

    public Table<DeviceClass> classes() {
        return classes;
    }

    public Table<ResourceSlice> slices() {
        return slices;
    }

    public Table<ResourceClaim> claims() {
        return claims;
    }

    public Table<DeviceRequests> templates() {
        return templates;
    }

    /** A node's own devices, or for an empty name those of no one node. A pool counts once it is published whole. */
    public List<Device> of(String nodeName) {
        return slicesByNode.get(nodeName).stream()
                .filter(this::current)
                .sorted(Comparator.comparing(ResourceSlice::name))
                .flatMap(slice -> slice.devices().stream())
                .toList();
    }

    /** The claim behind one entry of a pod's {@code resourceClaims}, if it exists. */
    public Optional<ResourceClaim> claimOf(String namespace, String podUid, PodClaim entry) {
        return entry.fromTemplate()
                ? claimsByOrigin.get(new ResourceClaim.Origin(podUid, entry.name())).stream()
                        .filter(claim -> claim.key().namespace().equals(namespace))
                        .min(Comparator.comparing(ResourceClaim::key))
                : claims.get(new Key(namespace, entry.source()));
    }

    private boolean current(ResourceSlice slice) {
        List<ResourceSlice> pool = slicesByPool.get(slice.pool());
        return pool.stream().noneMatch(other -> other.generation() > slice.generation())
                && pool.stream()
                                .filter(other -> other.generation() == slice.generation())
                                .count()
                        == slice.slices();
    }
}
