package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Csi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A node of a snapshot, with the pods that are on it at the moment. */
public final class NodeInfo {
    private final Node node;
    private final int position;
    private final boolean template;
    private final Csi.NodeLimits attachLimits;
    private final List<Device> devices;
    private final long[] allocatable;
    private final List<PlacedPod> placedPods = new ArrayList<>();
    private final List<Container.HostPort> ports = new ArrayList<>(0);
    /** Gives the pods that have been charged as one sum. Null once they are among {@link #placedPods}. */
    private @Nullable Supplier<List<PlacedPod>> summed;

    private long[] free;
    private boolean present;

    NodeInfo(
            Node node,
            int position,
            boolean template,
            Csi.NodeLimits attachLimits,
            List<Device> devices,
            ResourceIndex resources) {
        this.devices = devices;
        this.node = node;
        this.position = position;
        this.template = template;
        this.attachLimits = attachLimits;
        this.allocatable = resources.allocatable(node);
        this.free = allocatable.clone();
    }

    public Node node() {
        return node;
    }

    public String name() {
        return node.name();
    }

    /** Whether it was added to the snapshot, and does not exist yet. */
    public boolean template() {
        return template;
    }

    /** The pods as they were given. One that the simulation put here has another {@code nodeName}, or none. */
    public List<Pod> pods() {
        listSummed();
        List<Pod> pods = new ArrayList<>(placedPods.size());
        for (PlacedPod placed : placedPods) {
            pods.add(placed.pod());
        }
        return pods;
    }

    public long requestedCpuMillis() {
        return used(ResourceIndex.CPU);
    }

    public long requestedMemoryBytes() {
        return used(ResourceIndex.MEMORY);
    }

    public long allocatableCpuMillis() {
        return used(ResourceIndex.CPU) + free[ResourceIndex.CPU];
    }

    public long allocatableMemoryBytes() {
        return used(ResourceIndex.MEMORY) + free[ResourceIndex.MEMORY];
    }

    /** Where it stands among the snapshot's nodes. */
    int position() {
        return position;
    }

    long free(int resource) {
        return resource < free.length ? free[resource] : 0;
    }

    @Nullable
    String label(String key) {
        return node.labels().get(key);
    }

    /** Without those that are still a sum. */
    List<PlacedPod> placedPods() {
        return placedPods;
    }

    List<Container.HostPort> ports() {
        return ports;
    }

    Csi.NodeLimits attachLimits() {
        return attachLimits;
    }

    /** Those of a template. A real node's are in the view. */
    List<Device> devices() {
        return devices;
    }

    boolean present() {
        return present;
    }

    void present(boolean inSnapshot) {
        present = inSnapshot;
    }

    /** Charges pods together. They are asked for only if it comes to matter which they are. */
    void addSum(long[] amounts, Supplier<List<PlacedPod>> pods) {
        charge(amounts, 1);
        summed = pods;
    }

    void listSummed() {
        if (summed != null) {
            placedPods.addAll(0, summed.get());
            summed = null;
        }
    }

    void add(int index, PlacedPod placed) {
        placedPods.add(index, placed);
        PodFootprint demand = placed.profile().demand();
        charge(demand.amounts(), 1);
        if (!demand.ports().isEmpty()) {
            ports.addAll(demand.ports());
        }
    }

    void remove(int index) {
        PodFootprint demand = placedPods.remove(index).profile().demand();
        charge(demand.amounts(), -1);
        if (!demand.ports().isEmpty()) {
            demand.ports().forEach(ports::remove);
        }
    }

    private long used(int resource) {
        return (resource < allocatable.length ? allocatable[resource] : 0) - free[resource];
    }

    private void charge(long[] amounts, int sign) {
        if (amounts.length > free.length) {
            free = Arrays.copyOf(free, amounts.length);
        }
        for (int resource = 0; resource < amounts.length; resource++) {
            free[resource] -= sign * amounts[resource];
        }
    }

    @Override
    public String toString() {
        return name();
    }
}
