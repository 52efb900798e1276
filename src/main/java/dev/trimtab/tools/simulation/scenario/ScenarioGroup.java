package dev.trimtab.tools.simulation.scenario;

import com.google.common.base.Ascii;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.provider.TemplateNodes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A node group.
 *
 * @param size its nodes at the beginning
 * @param price of one node for an hour, from its order to its deletion
 */
public record ScenarioGroup(String name, int min, int max, int size, double price, Duration bootTime, Node template) {
    static final int MOST_NODES = 5_000;

    static ScenarioGroup read(ScenarioField field, PriceList prices) {
        field.only(
                "name",
                "cpu",
                "memory",
                "pods",
                "resources",
                "min",
                "max",
                "size",
                "price",
                "bootTime",
                "labels",
                "taints");
        int min = field.at("min").integer(0, MOST_NODES, 0);
        int max = field.at("max").integer(min, MOST_NODES);
        Map<String, Quantity> amounts = new HashMap<>();
        field.at("resources").entries().forEach((name, amount) -> amounts.put(name, positive(amount)));
        amounts.put(Resources.CPU, positive(field.at("cpu")));
        amounts.put(Resources.MEMORY, positive(field.at("memory")));
        amounts.put(Resources.PODS, Quantity.of(field.at("pods").integer(1, 1_000, 110), Quantity.Notation.DECIMAL));
        Map<String, String> labels = new HashMap<>(Map.of("kubernetes.io/os", "linux"));
        field.at("labels").entries().forEach((name, value) -> labels.put(name, value.text()));
        Resources size = new Resources(amounts);
        String name = field.at("name").name();
        return new ScenarioGroup(
                name,
                min,
                max,
                field.at("size").integer(min, max, min),
                prices.byType()
                        .getOrDefault(
                                Ascii.toLowerCase(labels.getOrDefault(PriceList.INSTANCE_TYPE, "")),
                                field.at("price").amount(1_000_000, 0)),
                field.at("bootTime").duration(Duration.ofMinutes(2)),
                TemplateNodes.of(
                        name,
                        labels,
                        field.at("taints").items().stream()
                                .map(ScenarioGroup::taint)
                                .toList(),
                        size,
                        size));
    }

    private static Quantity positive(ScenarioField field) {
        field.check(field.amount(1L << 50) > 0, "must be above 0");
        return field.as(Quantity::parse);
    }

    private static Taint taint(ScenarioField field) {
        field.only("key", "value", "effect");
        String effect = field.at("effect").text();
        field.at("effect")
                .check(
                        List.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE)
                                .contains(effect),
                        "must be NoSchedule, PreferNoSchedule or NoExecute");
        return new Taint(
                field.at("key").text(),
                field.at("value").optional().map(ScenarioField::text).orElse(""),
                effect);
    }
}
