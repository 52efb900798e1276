package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.cost.Costs;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The dashboard's first view.
 *
 * @param cost null where no scaler knows the nodes
 */
@RegisterForReflection
record Overview(JsonNode cluster, @Nullable Bill cost) {
    private static final int HOURS_A_MONTH = 730;
    private static final int NAMESPACES_SHOWN = 5;

    /** Amounts are for a month. */
    @RegisterForReflection
    record Bill(boolean estimated, Item total, List<Item> groups, List<Item> namespaces) {
        static Bill of(Costs costs, boolean estimated) {
            List<Item> groups = items(costs.byGroup());
            return new Bill(
                    estimated,
                    new Item(
                            "",
                            groups.stream().mapToDouble(Item::total).sum(),
                            groups.stream().mapToDouble(Item::idle).sum()),
                    groups,
                    items(costs.byNamespace()).stream().limit(NAMESPACES_SHOWN).toList());
        }

        private static List<Item> items(Map<String, Costs.Cost> costs) {
            return costs.entrySet().stream()
                    .map(entry -> new Item(
                            entry.getKey(),
                            entry.getValue().total() * HOURS_A_MONTH,
                            entry.getValue().idle() * HOURS_A_MONTH))
                    .sorted(Comparator.comparingDouble(Item::total).reversed().thenComparing(Item::name))
                    .toList();
        }
    }

    @RegisterForReflection
    record Item(String name, double total, double idle) {}
}
