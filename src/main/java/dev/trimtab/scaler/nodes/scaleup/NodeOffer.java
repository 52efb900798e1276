package dev.trimtab.scaler.nodes.scaleup;

import com.google.common.primitives.ImmutableIntArray;
import dev.trimtab.core.cost.CheapestMix;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.scheduling.NodeInfo;
import dev.trimtab.core.scheduling.PodFit;
import dev.trimtab.core.scheduling.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.SequencedCollection;
import java.util.stream.IntStream;

/**
 * New nodes that one group could add.
 *
 * @param most how many, within its maximum and the cluster's limits
 * @param priority by the priority expander, the higher the better
 */
public record NodeOffer(String group, NodeTemplate template, Price price, int most, long priority) {
    /** Far above any ordinal of a node that is on order. */
    private static final int PROBE = Integer.MAX_VALUE;

    /**
     * The cheapest nodes for pods that have no place in the snapshot, which is left as it was.
     *
     * @param classes each of pods that are alike
     * @param fill the share of each node's CPU and memory that may be used
     * @param ceiling as for {@link CheapestMix#of}
     */
    public static List<CheapestMix.Filled> cheapestMix(
            List<NodeOffer> offers,
            List<? extends SequencedCollection<Pod>> classes,
            double fill,
            double ceiling,
            Snapshot snapshot) {
        List<Pod> samples = classes.stream().map(SequencedCollection::getFirst).toList();
        List<Resources> requests = samples.stream().map(Pod::requests).toList();
        List<PodFit> fits = samples.stream().map(snapshot::fit).toList();
        return CheapestMix.of(
                IntStream.range(0, classes.size())
                        .mapToObj(each -> new CheapestMix.Pods(
                                requests.get(each).cpuMillis(),
                                requests.get(each).memoryBytes(),
                                classes.get(each).size()))
                        .toList(),
                offers.stream()
                        .map(offer -> {
                            snapshot.fork();
                            NodeInfo node = offer.addTo(snapshot, PROBE);
                            Resources room = node.node().allocatable();
                            CheapestMix.NodeType type = new CheapestMix.NodeType(
                                    offer.price.perHour(),
                                    (long) (fill * (double) (room.cpuMillis() - node.requestedCpuMillis())),
                                    (long) (fill * (double) (room.memoryBytes() - node.requestedMemoryBytes())),
                                    Math.clamp(
                                            room.orZero(Resources.PODS).units()
                                                    - offer.template.overhead().size(),
                                            0,
                                            Integer.MAX_VALUE),
                                    offer.most,
                                    ImmutableIntArray.copyOf(IntStream.range(0, samples.size())
                                            .map(each -> takes(
                                                    node,
                                                    samples.get(each),
                                                    requests.get(each),
                                                    fits.get(each),
                                                    snapshot))));
                            snapshot.revert();
                            return type;
                        })
                        .toList(),
                ceiling);
    }

    public NodeInfo addTo(Snapshot snapshot, int ordinal) {
        return template.addTo(snapshot, group, ordinal);
    }

    /** A pod that shuns its own kind, or has a host port, is alone on its node. Others are bounded by GPUs and the like. */
    private static int takes(NodeInfo node, Pod pod, Resources requests, PodFit fit, Snapshot snapshot) {
        if (fit.on(node) != null) {
            return 0;
        }
        // Devices are counted by trying.
        long tries = pod.spec().resourceClaims().isEmpty()
                ? 1
                : node.node().allocatable().orZero(Resources.PODS).units();
        snapshot.fork();
        int placed = 0;
        boolean fits = true;
        while (fits && placed < tries) {
            snapshot.place(pod, node);
            placed++;
            fits = fit.on(node) == null;
        }
        snapshot.revert();
        if (!fits) {
            return placed;
        }
        long most = Integer.MAX_VALUE;
        for (Map.Entry<String, Quantity> request : requests.amounts().entrySet()) {
            String name = request.getKey();
            if (!name.equals(Resources.CPU)
                    && !name.equals(Resources.MEMORY)
                    && request.getValue().signum() > 0) {
                most = Math.min(
                        most,
                        node.node().allocatable().orZero(name).units()
                                / request.getValue().units());
            }
        }
        return (int) Math.max(1, most);
    }
}
