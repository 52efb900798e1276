package dev.trimtab.tools.simulation.world;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import dev.trimtab.tools.simulation.scenario.ScenarioGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A provider that never fails: each machine that is ordered becomes a node after its group's boot time. */
public final class SimulatedCloud {
    private static final class Group {
        final ScenarioGroup pool;
        /** By name, when each machine is up. */
        final Map<String, Instant> machines = new LinkedHashMap<>();

        int serial;

        Group(ScenarioGroup pool) {
            this.pool = pool;
        }
    }

    private final Store store;
    private final Map<String, Group> groups = new LinkedHashMap<>();

    SimulatedCloud(Store store, List<ScenarioGroup> pools) {
        this.store = store;
        for (ScenarioGroup pool : pools) {
            groups.put(pool.name(), new Group(pool));
            order(pool.name(), pool.size(), store.now.minus(Duration.ofDays(1)));
        }
    }

    public ProviderReading fleet(Instant asked) {
        List<NodeGroup> read = new ArrayList<>();
        for (Group group : groups.values()) {
            List<Instance> instances = new ArrayList<>();
            Map<String, Instance> members = new HashMap<>();
            for (String name : group.machines.keySet()) {
                boolean up = store.view.node(name).isPresent();
                instances.add(Instance.of(name, up ? Instance.State.RUNNING : Instance.State.CREATING));
                if (up) {
                    members.put(name, instances.getLast());
                }
            }
            ScenarioGroup pool = group.pool;
            read.add(NodeGroup.of(pool.name(), pool.min(), pool.max(), instances.size())
                    .withTemplate(pool.template())
                    .withPrices(new GroupPrices(null, Map.of(GroupPrices.ANY_TYPE, pool.price()), ""))
                    .withInstances(instances, members));
        }
        return new ProviderReading(read, asked);
    }

    public void grow(String group, int by) {
        order(group, by, store.now.plus(requireNonNull(groups.get(group)).pool.bootTime()));
    }

    public void delete(String group, Instance instance) {
        requireNonNull(groups.get(group)).machines.remove(instance.id());
        store.put(instance.id(), null);
    }

    /** Those that are still booting count, since they are paid for. */
    public int machines() {
        return groups.values().stream().mapToInt(group -> group.machines.size()).sum();
    }

    public double pricePerHour() {
        return groups.values().stream()
                .mapToDouble(group -> group.machines.size() * group.pool.price())
                .sum();
    }

    void boot() {
        groups.values()
                .forEach(group -> group.machines.forEach((name, up) -> {
                    if (!up.isAfter(store.now) && store.view.node(name).isEmpty()) {
                        Node template = store.quirks.booted().apply(group.pool.template());
                        Map<String, String> labels = new HashMap<>(template.labels());
                        labels.put("kubernetes.io/hostname", name);
                        store.put(
                                name,
                                new Node(
                                        name,
                                        name,
                                        up,
                                        null,
                                        Map.copyOf(labels),
                                        Map.of(),
                                        "simulated://" + name,
                                        false,
                                        template.taints(),
                                        template.capacity(),
                                        template.allocatable(),
                                        Map.of("Ready", new Condition("True", "", "", up))));
                    }
                }));
    }

    private void order(String name, int count, Instant up) {
        Group group = requireNonNull(groups.get(name));
        IntStream.range(0, count).forEach(_ -> group.machines.put(name + "-" + ++group.serial, up));
    }
}
