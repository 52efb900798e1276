package dev.trimtab.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A claim on devices.
 *
 * @param origin null unless it was made from a template for one pod
 * @param allocation null while it has no devices
 */
public record ResourceClaim(
        Key key,
        @Nullable Origin origin,
        boolean deleting,
        DeviceRequests requests,
        @Nullable Allocation allocation) {

    /** A pod's UID, and the entry of its {@code resourceClaims}. */
    public record Origin(String podUid, String entry) {}

    /** The devices that no other claim can have, and where its pods can run. */
    public record Allocation(List<Device.Id> devices, Device.Reach reach) {}
}
