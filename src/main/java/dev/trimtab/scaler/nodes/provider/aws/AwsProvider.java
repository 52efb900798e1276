package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ExpectedSizes;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;

/** {@code --cloud-provider=aws}. */
public final class AwsProvider implements CloudProvider {
    private final AwsConfig config;
    private final AwsClients clients;
    private final ExecutorService background;
    private final AutoScalingGroups groups;
    private final ExpectedSizes expected;
    private final AwsGroupReader reader;
    private final CapacityChanges changes;

    /**
     * Nothing connects before the first refresh.
     *
     * @param doubt how long our change counts although AWS does not show it
     * @param background where prices are read. It is shut down with the provider
     */
    public AwsProvider(
            AwsConfig config,
            AwsAccount account,
            Duration doubt,
            Authority authority,
            ExecutorService background,
            InstantSource clock) {
        this.config = config;
        this.background = background;
        clients = AwsClients.of(account);
        groups = new AutoScalingGroups(clients.autoScaling());
        expected = new ExpectedSizes(doubt, clock);
        FailedLaunches failures = new FailedLaunches(groups, clock);
        reader = new AwsGroupReader(clients, account, failures, expected, background, clock);
        changes = new CapacityChanges(groups, clients.changes(), expected, failures, authority);
    }

    @Override
    public synchronized List<NodeGroup> refresh(List<Node> nodes) {
        Map<String, AutoScalingGroup> found;
        try {
            found = groups.find(config);
        } catch (SdkException e) {
            throw new Failure(AwsClients.describe(e), e);
        }
        expected.expire();
        Map<String, PoolBounds> named = Maps.uniqueIndex(config.named(), PoolBounds::id);
        // The zone in a provider id is left out by some kubelets.
        ListMultimap<String, Node> byInstance = Multimaps.index(
                nodes.stream()
                        .filter(node -> node.providerId().startsWith("aws://"))
                        .iterator(),
                node -> node.providerId().substring(node.providerId().lastIndexOf('/') + 1));
        return Stream.concat(
                        found.values().stream()
                                .map(group -> reader.read(
                                        group,
                                        Optional.ofNullable(named.get(group.autoScalingGroupName())),
                                        byInstance)),
                        config.named().stream()
                                .filter(given -> !found.containsKey(given.id()))
                                .map(given -> NodeGroup.of(given.id(), 0, 0, 0)
                                        .withProblem("there is no Auto Scaling group of that name in the region")))
                .toList();
    }

    @Override
    public ChangeResult grow(NodeGroup group, int by) {
        return changes.grow(group, Bounds.positive(by));
    }

    @Override
    public Map<Instance, ChangeResult> delete(NodeGroup group, List<Instance> instances) {
        Map<Instance, ChangeResult> results = new LinkedHashMap<>();
        List<Instance> notLaunched =
                instances.stream().filter(FailedLaunches::standsIn).distinct().toList();
        if (!notLaunched.isEmpty()) {
            ChangeResult lowered = changes.lower(group, notLaunched.size());
            notLaunched.forEach(instance -> results.put(instance, lowered));
        }
        instances.forEach(instance -> results.computeIfAbsent(instance, _ -> changes.terminate(group, instance)));
        return results;
    }

    @Override
    public ChangeResult lowerTarget(NodeGroup group, int by) {
        return changes.lower(group, Bounds.positive(by));
    }

    @Override
    public void close() {
        background.shutdownNow();
        clients.close();
    }
}
