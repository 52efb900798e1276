package dev.trimtab.scaler.nodes.provider.clusterapi;

import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import io.smallrye.mutiny.Multi;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code --cloud-provider=clusterapi}. */
public final class ClusterApiProvider implements CloudProvider {
    private final ClusterApiConfig config;
    private final InstantSource clock;
    private final Runnable release;
    private final Watches watches;
    private final Infrastructure infrastructure;
    private final OwnWrites own;
    private final GroupScaling resizes;

    /** When each mark that no lowering followed was first seen. */
    private final Map<Machine, Instant> unusedMarks = new HashMap<>();

    private volatile Map<String, Scalable> groups = Map.of();

    private ClusterApiProvider(
            ClusterApiConfig config, Cluster management, Writes writes, InstantSource clock, Runnable release) {
        this.config = config;
        this.clock = clock;
        this.release = release;
        watches = new Watches(management, config, clock);
        infrastructure = new Infrastructure(management, clock);
        own = new OwnWrites(clock);
        resizes = new GroupScaling(new FreshReads(management.api(), watches, config), writes.to(management.api()), own);
    }

    /**
     * Starts watching the management cluster. Its informers are apart from the other scalers', so that a fault in
     * them holds nodes alone.
     *
     * @param release closes whatever was opened to reach that cluster
     */
    public static ClusterApiProvider start(
            ClusterApiConfig config, ApiServer management, Writes writes, InstantSource clock, Runnable release) {
        Cluster cluster = new Cluster(management);
        ClusterApiProvider provider = new ClusterApiProvider(config, cluster, writes, clock, () -> {
            cluster.close();
            release.run();
        });
        provider.watches.start();
        return provider;
    }

    @Override
    public synchronized List<NodeGroup> refresh(List<Node> nodes) {
        waitingFor().ifPresent(what -> {
            throw new Failure(what);
        });
        own.expire();
        List<Machine> machines = watches.machines();
        List<GroupMachines> censuses = censuses(watches.scalables(), machines);
        groups = censuses.stream()
                .map(GroupMachines::group)
                .collect(Collectors.toUnmodifiableMap(Scalable::id, group -> group));
        infrastructure.retain(
                groups.values().stream().map(Scalable::infrastructure).collect(Collectors.toSet()));
        ClusterApiGroupReader reader =
                new ClusterApiGroupReader(config, new NodeMatcher(nodes, machines, config), infrastructure, own);
        Optional<String> staleness = watches.staleness();
        if (staleness.isPresent()) {
            return censuses.stream()
                    .map(census -> reader.read(census).withProblem(staleness.get()))
                    .toList();
        }
        sweep(censuses);
        return censuses.stream().map(reader::read).toList();
    }

    @Override
    public ChangeResult grow(NodeGroup group, int by) {
        return change(group, scalable -> resizes.resize(scalable, group.target(), Bounds.positive(by)));
    }

    @Override
    public Map<Instance, ChangeResult> delete(NodeGroup group, List<Instance> instances) {
        Map<Instance, ChangeResult> results = new LinkedHashMap<>();
        for (Instance instance : instances) {

            results.put(instance, change(group, scalable -> resizes.delete(scalable, group, instance)));
        }
        return results;
    }

    @Override
    public ChangeResult lowerTarget(NodeGroup group, int by) {
        return change(group, scalable -> resizes.resize(scalable, group.target(), -Bounds.positive(by)));
    }

    @Override
    public Multi<String> changes() {
        return watches.changes();
    }

    @Override
    public Optional<String> waitingFor() {
        return watches.waitingFor();
    }

    @Override
    public void close() {
        watches.close();
        release.run();
    }

    private ChangeResult change(NodeGroup group, Function<Scalable, ChangeResult> change) {
        Scalable scalable = groups.get(group.id());
        return scalable == null ? ChangeResult.conflict("it is no longer a node group") : change.apply(scalable);
    }

    private List<GroupMachines> censuses(List<Scalable> scalables, List<Machine> machines) {
        Map<String, List<Machine>> byOwner = machines.stream()
                .sorted(Comparator.comparing(Machine::key))
                .collect(Collectors.groupingBy(Machine::owner));
        Map<String, List<Scalable>> sets = scalables.stream()
                .filter(scalable -> !scalable.deployment().isEmpty())
                .collect(Collectors.groupingBy(Scalable::groupId));
        return scalables.stream()
                .filter(scalable -> scalable.deployment().isEmpty() && !scalable.deleting() && config.selects(scalable))
                .filter(scalable -> new GroupAnnotations(scalable, config).optsIn())
                .sorted(Comparator.comparing(Scalable::id))
                .map(group -> {
                    List<Scalable> itsSets = sets.getOrDefault(group.id(), List.of());
                    List<Machine> itsMachines = Stream.concat(Stream.of(group), itsSets.stream())
                            .flatMap(owner -> byOwner.getOrDefault(owner.id(), List.of()).stream())
                            .toList();
                    return new GroupMachines(group, itsSets, itsMachines);
                })
                .toList();
    }

    private void sweep(List<GroupMachines> censuses) {
        Instant now = clock.instant();
        Set<Machine> seen = new HashSet<>();
        for (GroupMachines census : censuses) {
            List<Machine> unused = census.markedInVain().stream()
                    .filter(machine -> DeleteMark.of(machine).isPresent() && !own.explainsMark(machine))
                    .toList();
            seen.addAll(unused);
            unused.forEach(machine -> unusedMarks.putIfAbsent(machine, now));
            if (!unused.isEmpty()) {
                resizes.sweep(
                        census.group(),
                        machine -> now.isAfter(
                                unusedMarks.getOrDefault(machine, now).plus(OwnWrites.IN_FLIGHT)));
            }
        }
        unusedMarks.keySet().retainAll(seen);
    }
}
