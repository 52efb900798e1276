package dev.trimtab.scaler.nodes;

import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One group of a cloud that does whatever it is told, bounds or not, so that only the scaler keeps it in line. */
public final class FakeGroup {
    /** How the cloud treats changes. */
    public enum Mood {
        WORKS,
        REFUSES,
        /** It takes one node of an order, and refuses the rest. */
        TAKES_ONE,
        /** No answer comes, and the change takes effect, and shows, half a minute later. */
        ANSWERS_LATE,
        /** No answer comes, and nothing happens. */
        LOSES_CALLS,
        /** New instances never become Nodes. */
        NEVER_BOOTS,
        /** The target rises, and no instance appears. */
        NEVER_CREATES,
        /** New instances report an error. */
        FAILS_CREATING
    }

    private static final Duration BOOT = Duration.ofSeconds(40);
    private static final Duration SHUTDOWN = Duration.ofSeconds(10);
    private static final Duration LATE = Duration.ofSeconds(30);

    private record Event(Instant due, int arriving, Runnable effect) {}

    public final String id;
    public final int min;
    public final int max;
    public int target;
    public Mood mood = Mood.WORKS;
    public @Nullable String problem;
    public UnaryOperator<NodeGroup> reading = UnaryOperator.identity();

    /** The size of each order that reached the cloud. */
    public final List<Integer> orders = new ArrayList<>();

    /** The ids of the instances that were deleted, which are also their Nodes' names. */
    public final List<String> deleted = new ArrayList<>();

    Consumer<String> beforeDeletion = _ -> {};

    private final FakeCluster cluster;
    private final Supplier<Instant> clock;
    private final Map<String, Instance> instances = new TreeMap<>();
    private final List<Event> events = new ArrayList<>();
    private int serial;

    /** Its Nodes are {@code ID-1}, {@code ID-2} and so on, and a day old. */
    FakeGroup(String id, int min, int max, int size, FakeCluster cluster, Supplier<Instant> clock) {
        this.id = id;
        this.min = min;
        this.max = max;
        this.target = size;
        this.cluster = cluster;
        this.clock = clock;
        IntStream.range(0, size)
                .forEach(_ -> boot(id + "-" + ++serial, clock.get().minus(Duration.ofDays(1))));
    }

    NodeGroup read(List<Node> nodes) {
        Map<String, Instance> members = new HashMap<>();
        for (Node node : nodes) {
            Optional.ofNullable(instances.get(node.name()))
                    .filter(instance -> node.providerId().equals("fake://" + instance.id()))
                    .ifPresent(instance -> members.put(node.name(), instance));
        }
        return reading.apply(NodeGroup.of(id, min, max, target)
                .withInstances(List.copyOf(instances.values()), members)
                .withTemplate(FakeCluster.blankNode("template", "", Instant.EPOCH))
                .withProblem(problem));
    }

    /** Adds instances as an administrator would, in the present mood. */
    public void add(int count) {
        add(count, mood);
    }

    ChangeResult grow(int by) {
        orders.add(by);
        Mood then = mood;
        if (mood == Mood.TAKES_ONE && by > 1) {
            add(1);
            return new ChangeResult.Partial(target, ChangeResult.refused("Quota", "the quota is used up"));
        }
        return change(by, () -> add(by, then));
    }

    ChangeResult delete(List<Instance> doomed) {
        return change(
                0,
                () -> doomed.forEach(instance -> {
                    Instance current = instances.get(instance.id());
                    if (current != null && current.state() != Instance.State.DELETING) {
                        beforeDeletion.accept(instance.id());
                        deleted.add(instance.id());
                        target--;
                        instances.put(instance.id(), Instance.of(instance.id(), Instance.State.DELETING));
                        after(SHUTDOWN, 0, () -> {
                            instances.remove(instance.id());
                            cluster.removeNode(instance.id());
                        });
                    }
                }));
    }

    ChangeResult lower(int by) {
        return change(0, () -> target -= by);
    }

    /** The nodes that will come without another order. */
    int arriving() {
        return events.stream().mapToInt(Event::arriving).sum();
    }

    void tick() {
        List<Event> due = events.stream()
                .filter(event -> !event.due().isAfter(clock.get()))
                .toList();
        events.removeAll(due);
        due.forEach(event -> event.effect().run());
    }

    private ChangeResult change(int arriving, Runnable effect) {
        switch (mood) {
            case REFUSES -> {
                return new ChangeResult.Refused(ProviderError.other("Quota", "the quota is used up"));
            }
            case ANSWERS_LATE -> after(LATE, arriving, effect);
            case LOSES_CALLS -> {}
            default -> {
                effect.run();
                return new ChangeResult.Done();
            }
        }
        return new ChangeResult.Unknown("no answer in time");
    }

    private void add(int count, Mood how) {
        target += count;
        for (int made = 0; made < count && how != Mood.NEVER_CREATES; made++) {
            String name = id + "-" + ++serial;
            instances.put(
                    name,
                    how == Mood.FAILS_CREATING
                            ? Instance.failed(name, ProviderError.other("ProvisioningFailed", "no such image"))
                            : Instance.of(name, Instance.State.CREATING));
            if (how != Mood.NEVER_BOOTS && how != Mood.FAILS_CREATING) {
                after(BOOT, 1, () -> boot(name, clock.get()));
            }
        }
    }

    private void boot(String name, Instant time) {
        instances.put(name, Instance.of(name, Instance.State.RUNNING));
        cluster.put(FakeCluster.blankNode(name, "fake://" + name, time));
    }

    private void after(Duration delay, int arriving, Runnable effect) {
        events.add(new Event(clock.get().plus(delay), arriving, effect));
    }
}
