package dev.trimtab.core.scheduling.storage;

import dev.trimtab.core.model.Selector;
import java.util.List;
import java.util.Map;

/** A StorageClass. One of its allowed topologies must match, unless it has none. */
public record StorageClass(
        String name, String provisioner, boolean waitsForConsumer, List<Selector> allowedTopologies) {
    public boolean provisionsOn(Map<String, String> nodeLabels) {
        return !provisioner.equals("kubernetes.io/no-provisioner")
                && (allowedTopologies.isEmpty()
                        || allowedTopologies.stream()
                                .anyMatch(term -> !term.requirements().isEmpty() && term.matches(nodeLabels)));
    }
}
