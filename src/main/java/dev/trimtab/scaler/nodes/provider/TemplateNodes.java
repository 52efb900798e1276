package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Makes the Node that stands for a machine which does not exist yet. */
public final class TemplateNodes {
    private TemplateNodes() {}

    public static Node of(
            String name, Map<String, String> labels, List<Taint> taints, Resources capacity, Resources allocatable) {
        return new Node(
                name,
                "",
                Instant.EPOCH,
                null,
                Map.copyOf(labels),
                Map.of(),
                "",
                false,
                List.copyOf(taints),
                capacity,
                allocatable,
                Map.of("Ready", new Condition("True", "", "", Instant.EPOCH)));
    }
}
