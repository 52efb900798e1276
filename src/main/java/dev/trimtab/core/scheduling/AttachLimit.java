package dev.trimtab.core.scheduling;

import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.core.scheduling.storage.Csi;
import dev.trimtab.core.scheduling.storage.Storage;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A CSI driver attaches only so many distinct volumes to one node. */
final class AttachLimit implements Filter {
    private record Attached(String driver, String handle) {}

    private final Storage storage;
    private final VolumeClaims claims;
    private final Set<Attached> wanted = new LinkedHashSet<>();

    AttachLimit(List<Claim> ofPod, Storage storage, VolumeClaims claims) {
        this.storage = storage;
        this.claims = claims;
        ofPod.forEach(claim -> attached(claim).ifPresent(wanted::add));
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        Map<String, Integer> limits = node.attachLimits().byDriver();
        if (limits.isEmpty() || wanted.isEmpty()) {
            return null;
        }
        Set<Attached> inUse = new HashSet<>();
        for (PlacedPod placed : node.placedPods()) {
            if (placed.profile().demand().claims()) {
                claims.of(placed.pod()).forEach(claim -> attached(claim).ifPresent(inUse::add));
            }
        }
        List<Attached> added =
                wanted.stream().filter(volume -> !inUse.contains(volume)).toList();
        for (Csi.Attachment attachment : storage.attachmentsOn(node.name())) {
            storage.volume(attachment.volumeName())
                    .ifPresent(volume -> inUse.add(new Attached(attachment.driver(), volume.handle())));
        }
        for (Attached volume : added) {
            Integer limit = limits.get(volume.driver());
            if (limit != null && count(inUse, volume.driver()) + count(added, volume.driver()) > limit) {
                return new FitError(FilterName.ATTACH_LIMIT, volume.driver());
            }
        }
        return null;
    }

    /** A claim without a volume counts as one volume of its class's provisioner. */
    private Optional<Attached> attached(Claim claim) {
        return storage.volume(claim.volumeName())
                .map(volume -> new Attached(volume.driver(), volume.handle()))
                .or(() -> storage.classOf(claim).map(its -> new Attached(its.provisioner(), "claim " + claim.key())));
    }

    private static long count(Collection<Attached> volumes, String driver) {
        return volumes.stream().filter(volume -> volume.driver().equals(driver)).count();
    }
}
