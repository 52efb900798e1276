package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.collect.ListMultimap;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.ExpectedSizes;
import dev.trimtab.scaler.nodes.provider.GroupSettings;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.SpotInstanceRequest;

/** Turns one Auto Scaling group into a {@link NodeGroup}. */
final class AwsGroupReader {
    private static final String GPU_LABEL = "k8s.amazonaws.com/accelerator";

    /** A notice comes two minutes before the instance goes. */
    private static final Duration NOTICES_LIFETIME = Duration.ofSeconds(5);

    private static final List<String> NOTICES =
            List.of("marked-for-termination", "marked-for-stop", "marked-for-hibernation");

    private final Launches launches;
    private final AwsTemplates templates;
    private final AwsPrices prices;
    private final FailedLaunches failures;
    private final ExpectedSizes expected;
    private final Lookups<List<String>, Set<String>> interrupted;

    AwsGroupReader(
            AwsClients clients,
            AwsAccount account,
            FailedLaunches failures,
            ExpectedSizes expected,
            Executor background,
            InstantSource clock) {
        this.failures = failures;
        this.expected = expected;
        launches = new Launches(clients, clock);
        templates = new AwsTemplates(clients, account.region().id(), clock);
        prices = new AwsPrices(clients.ec2(), new PriceListApi(account, clients.http()), background, clock);
        interrupted = new Lookups<>(
                "the list of spot interruptions",
                NOTICES_LIFETIME,
                codes -> withStatus(clients.ec2(), codes),
                Runnable::run,
                clock);
    }

    /**
     * Reads it.
     *
     * @param given its bounds in {@code --nodes}, which can only narrow its own
     * @param nodes by the id of their instance
     */
    NodeGroup read(AutoScalingGroup described, Optional<PoolBounds> given, ListMultimap<String, Node> nodes) {
        String name = described.autoScalingGroupName();
        int min = Math.max(described.minSize(), given.map(PoolBounds::min).orElse(0));
        int max = Math.min(described.maxSize(), given.map(PoolBounds::max).orElse(Integer.MAX_VALUE));
        NodeGroup group = NodeGroup.of(
                        name, Math.min(min, max), max, expected.target(name, described.desiredCapacity()))
                .withGpuLabel(GPU_LABEL);
        boolean spot = false;
        try {
            Launch launch = launches.of(described);
            spot = launch.spotShare() > 0;
            group = group.withPrices(prices.of(
                    launch,
                    described.instances().stream()
                            .map(instance -> instance.instanceType())
                            .filter(Objects::nonNull),
                    described.availabilityZones()));
            group = group.withTemplate(templates.of(described, launch));
        } catch (Failure | BadInput e) {
            // A group that has nodes can do without a template.
            group = group.target() == 0
                    ? group.withProblem("it cannot grow from zero, since " + e.getMessage())
                    : group;
        }
        group = withTags(withInstances(group, described, spot, nodes), described);
        if (AutoScalingGroups.suspends(described, "Terminate")) {
            group = group.withShrinkHold("its Terminate process is suspended");
        }
        if (described.status() != null) {
            return group.withProblem("AWS gives its status as '" + AwsClients.line(described.status()) + "'");
        }
        if (min > max) {
            return group.withProblem(
                    "its bounds in --nodes lie outside its own, " + described.minSize() + " to " + described.maxSize());
        }
        return Launches.weighted(described)
                ? group.withProblem("its capacity is counted in weights, not in instances")
                : group;
    }

    private NodeGroup withInstances(
            NodeGroup group, AutoScalingGroup described, boolean spot, ListMultimap<String, Node> nodes) {
        Set<String> noticed = spot && !described.instances().isEmpty()
                ? interrupted.of(NOTICES).value().orElse(Set.of())
                : Set.of();
        List<Instance> instances = new ArrayList<>();
        Map<String, Instance> members = new HashMap<>();
        for (Instance listed : AutoScalingGroups.instances(described)) {
            Instance instance = expected.seen(
                    group.id(),
                    listed.state() == Instance.State.RUNNING && noticed.contains(listed.id())
                            ? Instance.of(listed.id(), Instance.State.INTERRUPTED)
                            : listed);
            instances.add(instance);
            nodes.get(instance.id()).stream()
                    .max(Comparator.comparing(Node::created))
                    .ifPresent(node -> members.put(node.name(), instance));
        }
        long staying = instances.stream()
                .filter(instance -> instance.state() != Instance.State.DELETING)
                .count();
        instances.addAll(failures.of(group.id(), (int) (group.target() - staying)));
        return group.withInstances(instances, members);
    }

    /** An option that cannot be read may have been meant to keep nodes. */
    private static NodeGroup withTags(NodeGroup group, AutoScalingGroup described) {
        Map<String, String> tags = AutoScalingGroups.tags(described);
        NodeGroup priced = group.withPrices(group.prices().stating(tags.get(Price.ANNOTATION)));
        try {
            return priced.withOptions(
                    new GroupSettings("tag", tags).options(AwsTemplates.TAG + "autoscaling-options/"));
        } catch (BadInput e) {
            return priced.withShrinkHold(e.getMessage());
        }
    }

    private static Set<String> withStatus(Ec2Client ec2, List<String> codes) {
        return ec2
                .describeSpotInstanceRequests(request -> request.filters(
                        Filter.builder().name("status-code").values(codes).build()))
                .spotInstanceRequests()
                .stream()
                .filter(request -> request.instanceId() != null
                        && request.status() != null
                        && codes.contains(request.status().code()))
                .map(SpotInstanceRequest::instanceId)
                .collect(Collectors.toSet());
    }
}
