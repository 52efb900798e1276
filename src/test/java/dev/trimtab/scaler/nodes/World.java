package dev.trimtab.scaler.nodes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.cli.flags.GoSyntax;
import dev.trimtab.cli.flags.NodesFlags;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.scaler.nodes.drain.Drain;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRecord;
import dev.trimtab.scaler.nodes.drain.NodeApi;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupChange;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ScaleUpOrder;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import dev.trimtab.scaler.nodes.scaledown.SoftTaints;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The production scaler and drains on a virtual clock, between a fake cluster and fake groups. */
public final class World {
    public static final Duration TICK = Duration.ofSeconds(5);

    /** Removal follows at once when the gates are passed. */
    public static final String IMPATIENT = "--scale-down-unneeded-time=0s";

    /** Thrown by a hook to kill the process at that very point. */
    public static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final Map<List<String>, NodesConfig> CONFIGS = new ConcurrentHashMap<>();

    public Instant now = Instant.parse("2026-01-01T00:00:00Z");
    public final FakeCluster cluster = new FakeCluster(() -> now);
    public final List<Decision> decisions = new ArrayList<>();
    public final Map<String, FakeGroup> groups = new TreeMap<>();
    public Brakes.@Nullable Brake brake;
    public Priorities priorities = Priorities.ABSENT;
    public boolean acting = true;

    /** Told {@code before CALL} and {@code after CALL} for read, list, edit, evict, delete, grow and repair. */
    public Consumer<String> hook = _ -> {};

    public Coordination coordination;

    private final NodesConfig config;
    private final Map<String, StoredOrder> storedOrders = new TreeMap<>();
    private final NodeApi api = new Api();
    private NodeScaler scaler;
    private Consumer<ScaleUpOrder> beforeOrder = _ -> {};
    private int maxDisruptions = 50;

    public World(String... flags) {
        config = config(flags);
        coordination = newCoordination();
        scaler = newScaler();
    }

    /** The leader's pod is called {@code leader}. */
    public static NodesConfig config(String... flags) {
        return CONFIGS.computeIfAbsent(List.of(flags), _ -> {
            NodesFlags parsed = new NodesFlags();
            CommandLine line = new CommandLine(parsed)
                    .setOverwrittenOptionsAllowed(true)
                    .registerConverter(Duration.class, Durations::parse);
            line.parseArgs(GoSyntax.normalise(line.getCommandSpec(), List.of(flags), _ -> {})
                    .toArray(String[]::new));
            return parsed.config("leader");
        });
    }

    public FakeGroup group(String id, int min, int max, int size) {
        FakeGroup group = new FakeGroup(id, min, max, size, cluster, () -> now);
        groups.put(id, group);
        return group;
    }

    public void limitDisruptions(int most) {
        maxDisruptions = most;
        restart();
    }

    /** Loses everything but what is stored in the cluster. */
    public void restart() {
        cluster.frozen = false;
        cluster.sync();
        Outcomes.Saved stored = coordination.outcomes().save(now);
        coordination = newCoordination();
        coordination.outcomes().restore(stored);
        scaler = newScaler();
        scaler.inherit(List.copyOf(storedOrders.values()));
    }

    public void run(String span) {
        for (Instant end = now.plus(Durations.parse(span)); now.isBefore(end); ) {
            tick();
        }
    }

    /** The cluster moves on, and then the scaler makes one pass and steps each drain as far as it goes. */
    public void tick() {
        groups.values().forEach(FakeGroup::tick);
        cluster.tick();
        try {
            NodesPlan plan = pass();
            plan.changes().forEach(this::send);
            plan.softTaints().forEach(this::softTaint);
            scaler.drains().all().stream()
                    .sorted(Comparator.comparing(drain -> drain.node().name()))
                    .forEach(this::step);
            if (scaler.consolidationDue(now)) {
                var _ = scaler.planConsolidation(now);
            }
        } catch (Crash _) {
            restart();
        }
        now = now.plus(TICK);
    }

    /** Decides, and leaves the plan to the caller. */
    public NodesPlan pass() {
        NodesPlan plan = scaler.pass(fleet(), priorities, acting, now);
        decisions.addAll(plan.decisions());
        return plan;
    }

    public NodeScaler scaler() {
        return scaler;
    }

    void beforeOrder(Consumer<ScaleUpOrder> check) {
        beforeOrder = check;
    }

    /** The current answer about a node or group. */
    public Decision about(String name) {
        return decisions.reversed().stream()
                .filter(decision -> decision.subject().key().name().equals(name)
                        && decision.topic().isEmpty())
                .findFirst()
                .orElseThrow();
    }

    public List<Decision> saying(String reason) {
        return decisions.stream()
                .filter(decision -> decision.reason().code().equals(reason))
                .toList();
    }

    public void assertInService(String name) {
        Node node = cluster.node(name);
        assertThat(node.taint(DrainMarks.TO_BE_DELETED))
                .as("the taint of " + name)
                .isEmpty();
        assertThat(node.cordoned()).as("the cordon of " + name).isFalse();
        assertThat(node.annotations()).doesNotContainKey(DrainRecord.ANNOTATION);
    }

    private ProviderReading fleet() {
        List<Node> nodes = cluster.view.nodes().all();
        return new ProviderReading(
                groups.values().stream().map(group -> group.read(nodes)).toList(), now);
    }

    private void send(GroupChange change) {
        FakeGroup group = requireNonNull(groups.get(change.group().id()));
        ChangeResult result = switch (change) {
            case ScaleUpOrder grow -> {
                storedOrders.put(group.id, grow.stored());
                beforeOrder.accept(grow);
                yield call("grow", () -> group.grow(grow.nodes()));
            }
            case GroupChange.Discard discard ->
                discard.objection(cluster.truth.nodes().all())
                        .orElseGet(() -> call("repair", () -> group.delete(discard.instances())));
            case GroupChange.Lower lower -> call("repair", () -> group.lower(lower.by()));
        };
        decisions.addAll(scaler.answer(change, result, now));
    }

    private void softTaint(SoftTaints.Change change) {
        try {
            change.apply(api, now);
        } catch (Failure _) {
            // A later pass asks again.
        }
    }

    private void step(Drain drain) {
        Drain.Progress progress;
        do {
            progress = drain.step(api, this::fleet, now);
            decisions.addAll(progress.decisions());
        } while (now.equals(progress.next()));
    }

    private <T> T call(String name, Supplier<T> effect) {
        hook.accept("before " + name);
        T result = effect.get();
        hook.accept("after " + name);
        return result;
    }

    private Coordination newCoordination() {
        Outcomes outcomes = new Outcomes(decisions::add);
        return new Coordination(
                new Disruptions(cluster.view, maxDisruptions), () -> Optional.ofNullable(brake), outcomes);
    }

    private NodeScaler newScaler() {
        return new NodeScaler(config, cluster.view, new Storage(), coordination, new Random(1));
    }

    private final class Api implements NodeApi {
        @Override
        public Optional<Node> read(Node node) {
            return call("read", () -> cluster.truth.node(node.name()));
        }

        @Override
        public List<Pod> podsOn(Node node) {
            return call("list", () -> cluster.truth.podsOn(node.name()));
        }

        @Override
        public boolean edit(Node node, UnaryOperator<Node> change) {
            return call("edit", () -> {
                Optional<Node> before = cluster.truth.node(node.name());
                Optional<Node> after = before.map(change);
                after.ifPresent(cluster::put);
                return !after.equals(before);
            });
        }

        @Override
        public Optional<String> evict(Pod pod, Duration grace) {
            return call("evict", () -> cluster.evict(pod, grace));
        }

        @Override
        public Optional<String> surge(Pod pod, SurgeMark mark) {
            throw new AssertionError("no pod of this cluster has a Deployment");
        }

        @Override
        public Optional<String> refusalToEvict(Pod pod) {
            return cluster.refusalToEvict(pod);
        }

        @Override
        public ChangeResult delete(NodeGroup group, List<Instance> instances) {
            return call("delete", () -> requireNonNull(groups.get(group.id())).delete(instances));
        }
    }
}
