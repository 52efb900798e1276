package dev.trimtab.core.cost;

import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds cheap nodes for a set of pods: bin-packing with bins of several sizes and prices.
 *
 * <p>Each pod is given a worth, which is what it would cost if nodes could be bought in fractions. The node that holds the
 * most worth for its price is bought, again and again. That wastes most at the end, so each step also tries to finish with
 * a single node, and a small problem is solved once for each promising first node.
 */
public final class CheapestMix {
    private static final int FIRST_NODES_TRIED = 3;
    /** How much a filling cares for using CPU and memory evenly, against taking large pods first. Each is tried. */
    private static final List<Double> EVENNESS = List.of(2.0, 5.0);

    private static final int SMALL = 200;
    private static final int WEIGHTS_TRIED = 20;

    /** So many pods that are alike. */
    public record Pods(long cpuMillis, long memoryBytes, int count) {}

    /**
     * A kind of node, by what it has free for the pods.
     *
     * @param most how many such nodes can be had
     * @param takes for each of the {@link Pods}, how many one node takes by every rule but CPU and memory
     */
    public record NodeType(
            double price, long cpuMillis, long memoryBytes, int pods, int most, ImmutableIntArray takes) {}

    /** One node to buy, with how many of each of the {@link Pods} it holds. */
    public record Filled(int type, ImmutableIntArray pods) {}

    private record Option(Filled node, int pods, double worthForPrice) {}

    private record Mix(List<Filled> nodes, int leftOver, double price) {}

    private static final Comparator<Mix> BEST = Comparator.comparingInt(Mix::leftOver)
            .thenComparingLong(mix -> Math.round(mix.price() * 1e9))
            .thenComparingInt(mix -> mix.nodes().size());
    private static final Comparator<Option> MOST_WORTH = Comparator.<Option>comparingLong(
                    option -> -Math.round(option.worthForPrice() * 1e9))
            .thenComparingInt(option -> -option.pods())
            .thenComparingInt(option -> option.node().type());

    private final List<Pods> pods;
    private final List<NodeType> types;
    private final double[] worth;
    private final int[] cheapestFirst;

    private CheapestMix(List<Pods> pods, List<NodeType> types) {
        this.pods = pods;
        this.types = types;
        this.worth = worth();
        this.cheapestFirst = IntStream.range(0, types.size())
                .boxed()
                .sorted(Comparator.comparingDouble(type -> types.get(type).price()))
                .mapToInt(type -> type)
                .toArray();
    }

    /** Pods that no node takes are left out. Of two types that are equally good, the earlier is chosen.
     *
     * @param ceiling where no mix can be cheaper than this, none is looked for
     */
    public static List<Filled> of(List<Pods> pods, List<NodeType> types, double ceiling) {
        CheapestMix problem = new CheapestMix(pods, types);
        int[] all = pods.stream().mapToInt(Pods::count).toArray();
        if (dot(problem.worth, all) >= ceiling) {
            return List.of();
        }
        List<Option> first = IntStream.range(0, types.size())
                .filter(type -> types.get(type).most() > 0)
                .mapToObj(type -> problem.fill(type, all))
                .filter(option -> option.pods() > 0)
                .sorted(MOST_WORTH)
                .toList();
        return first.stream()
                .limit(Arrays.stream(all).sum() <= SMALL ? FIRST_NODES_TRIED : 1)
                .map(start -> problem.complete(start, first, all.clone()))
                .min(BEST)
                .map(Mix::nodes)
                .orElse(List.of());
    }

    private Mix complete(Option start, List<Option> first, int[] left) {
        PriorityQueue<Option> options = new PriorityQueue<>(MOST_WORTH);
        options.addAll(first);
        int[] bought = new int[types.size()];
        List<Filled> nodes = new ArrayList<>();
        List<Mix> endings = new ArrayList<>();
        double price = 0;
        for (Option next = start; next != null; next = best(options, left, bought)) {
            Option last = takingAll(left, bought);
            if (last != null) {
                endings.add(new Mix(
                        Stream.concat(nodes.stream(), Stream.of(last.node())).toList(),
                        0,
                        price + types.get(last.node().type()).price()));
            }
            Filled node = next.node();
            nodes.add(node);
            bought[node.type()]++;
            price += types.get(node.type()).price();
            Arrays.setAll(left, each -> left[each] - node.pods().get(each));
        }
        endings.add(new Mix(nodes, Arrays.stream(left).sum(), price));
        return Collections.min(endings, BEST);
    }

    /** An option seldom gets better as pods are taken, so only the best one is worked out again. */
    private @Nullable Option best(PriorityQueue<Option> options, int[] left, int[] bought) {
        while (!options.isEmpty()) {
            Filled node = options.element().node();
            boolean available = bought[node.type()] < types.get(node.type()).most();
            if (available
                    && IntStream.range(0, left.length)
                            .allMatch(each -> node.pods().get(each) <= left[each])) {
                return options.element();
            }
            options.remove();
            Option again = available ? fill(node.type(), left) : null;
            if (again != null && again.pods() > 0) {
                options.add(again);
            }
        }
        return null;
    }

    /** The cheapest single node for all that are left, if there is one. */
    private @Nullable Option takingAll(int[] left, int[] bought) {
        double cpu = total(left, Pods::cpuMillis);
        double memory = total(left, Pods::memoryBytes);
        int count = Arrays.stream(left).sum();
        for (int index : cheapestFirst) {
            NodeType type = types.get(index);
            if (bought[index] < type.most()
                    && cpu <= (double) type.cpuMillis()
                    && memory <= (double) type.memoryBytes()) {
                Option option = fill(index, left);
                if (option.pods() == count) {
                    return option;
                }
            }
        }
        return null;
    }

    private Option fill(int index, int[] left) {
        return EVENNESS.stream()
                .map(evenness -> fill(index, left, evenness))
                .min(MOST_WORTH)
                .orElseThrow();
    }

    /** Adds the pod that best matches what is still free, so that large pods come first and neither resource is stranded. */
    private Option fill(int index, int[] left, double evenness) {
        NodeType type = types.get(index);
        double perCpu = 1.0 / (double) Math.max(1, type.cpuMillis());
        double perMemory = 1.0 / (double) Math.max(1, type.memoryBytes());
        int[] taken = new int[left.length];
        long cpu = type.cpuMillis();
        long memory = type.memoryBytes();
        double held = 0;
        int count = 0;
        for (; count < type.pods(); count++) {
            int best = -1;
            double bestMatch = Double.NEGATIVE_INFINITY;
            for (int each = 0; each < left.length; each++) {
                Pods pod = pods.get(each);
                if (taken[each] < Math.min(left[each], type.takes().get(each))
                        && pod.cpuMillis() <= cpu
                        && pod.memoryBytes() <= memory) {
                    double match = match(
                            perCpu * (double) pod.cpuMillis(),
                            perMemory * (double) pod.memoryBytes(),
                            perCpu * (double) cpu,
                            perMemory * (double) memory,
                            evenness);
                    best = match > bestMatch ? each : best;
                    bestMatch = Math.max(match, bestMatch);
                }
            }
            if (best < 0) {
                break;
            }
            taken[best]++;
            held += worth[best];
            cpu -= pods.get(best).cpuMillis();
            memory -= pods.get(best).memoryBytes();
        }
        return new Option(new Filled(index, ImmutableIntArray.copyOf(taken)), count, held / type.price());
    }

    /** All in shares of the node: the pod's size, less a penalty for how unevenly it would leave CPU and memory free. */
    public static double match(double cpu, double memory, double freeCpu, double freeMemory, double evenness) {
        return cpu + memory - evenness * Math.abs((freeCpu - cpu) - (freeMemory - memory));
    }

    /** CPU is weighed against memory so that the pods together are worth the most, which makes that a lower bound. */
    private double[] worth() {
        int[] all = pods.stream().mapToInt(Pods::count).toArray();
        double cpu = Math.max(1, total(all, Pods::cpuMillis));
        double memory = Math.max(1, total(all, Pods::memoryBytes));
        return IntStream.rangeClosed(0, WEIGHTS_TRIED)
                .mapToObj(weight -> IntStream.range(0, pods.size())
                        .mapToDouble(each -> leastShare(each, weight / cpu, (WEIGHTS_TRIED - weight) / memory))
                        .toArray())
                .max(Comparator.comparingDouble(each -> dot(each, all)))
                .orElseThrow();
    }

    /** Of the price of any node that takes the pod. */
    private double leastShare(int each, double perCpu, double perMemory) {
        Pods pod = pods.get(each);
        double least = Double.MAX_VALUE;
        for (NodeType type : types) {
            int takes = Math.min(type.takes().get(each), type.pods());
            if (takes > 0 && pod.cpuMillis() <= type.cpuMillis() && pod.memoryBytes() <= type.memoryBytes()) {
                double share = (perCpu * (double) pod.cpuMillis() + perMemory * (double) pod.memoryBytes())
                        / (perCpu * (double) Math.max(1, type.cpuMillis())
                                + perMemory * (double) Math.max(1, type.memoryBytes()));
                least = Math.min(least, type.price() * Math.max(share, 1.0 / takes));
            }
        }
        return least == Double.MAX_VALUE ? 0 : least;
    }

    private double total(int[] counts, ToLongFunction<Pods> amount) {
        double total = 0;
        for (int each = 0; each < counts.length; each++) {
            total += (double) counts[each] * (double) amount.applyAsLong(pods.get(each));
        }
        return total;
    }

    private static double dot(double[] amounts, int[] counts) {
        return IntStream.range(0, counts.length)
                .mapToDouble(each -> amounts[each] * counts[each])
                .sum();
    }
}
