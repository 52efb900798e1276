package dev.trimtab.core.scheduling;

import dev.trimtab.core.scheduling.storage.PersistentVolume;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bound volume's node affinity, and its zone and region labels, must admit the node. */
final class VolumeTopology implements Filter {
    private static final String OLD_PREFIX = "failure-domain.beta.kubernetes.io/";
    private static final String PREFIX = "topology.kubernetes.io/";
    private static final List<String> KEYS =
            List.of(PREFIX + "zone", PREFIX + "region", OLD_PREFIX + "zone", OLD_PREFIX + "region");

    private record Zones(String key, String currentKey, List<String> values) {}

    private final PersistentVolume volume;
    private final List<Zones> zones = new ArrayList<>(0);

    VolumeTopology(PersistentVolume volume) {
        this.volume = volume;
        for (String key : KEYS) {
            String listed = volume.labels().get(key);
            List<String> values = listed == null ? List.of("") : List.of(listed.split("__", -1));
            // The scheduler ignores a label with an empty part.
            if (!values.contains("")) {
                zones.add(new Zones(key, key.replace(OLD_PREFIX, PREFIX), values));
            }
        }
    }

    @Override
    public @Nullable FitError check(NodeInfo node) {
        Map<String, String> labels = node.node().labels();
        if (!volume.reachableFrom(labels)) {
            return new FitError(FilterName.VOLUME_NODE_AFFINITY, volume.name());
        }
        for (Zones allowed : zones) {
            String zone = labels.getOrDefault(allowed.key(), labels.getOrDefault(allowed.currentKey(), ""));
            // A node with none of the labels is taken to be in a cluster of one zone.
            if (!allowed.values().contains(zone) && KEYS.stream().anyMatch(labels::containsKey)) {
                return new FitError(FilterName.VOLUME_ZONE, volume.name());
            }
        }
        return null;
    }
}
