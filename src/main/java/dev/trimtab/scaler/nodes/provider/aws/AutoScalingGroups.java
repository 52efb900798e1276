package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trimtab.core.model.Failure;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.autoscaling.model.Activity;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.DescribeAutoScalingGroupsRequest;
import software.amazon.awssdk.services.autoscaling.model.DescribeAutoScalingGroupsResponse;
import software.amazon.awssdk.services.autoscaling.model.Filter;
import software.amazon.awssdk.services.autoscaling.model.TagDescription;

/** Reads groups as AWS describes them. Every read throws the SDK's exceptions. */
record AutoScalingGroups(AutoScalingClient client) {
    private static final int PAGE = 100;
    private static final int NAMES_AT_ONCE = 50;
    private static final int FILTERS_AT_ONCE = 5;
    private static final int MOST_GROUPS = 2_000;
    private static final int ACTIVITIES_READ = 20;

    /** By name. */
    Map<String, AutoScalingGroup> find(AwsConfig config) {
        Stream<AutoScalingGroup> named =
                Lists.partition(config.named().stream().map(PoolBounds::id).toList(), NAMES_AT_ONCE).stream()
                        .flatMap(names -> list(request -> request.autoScalingGroupNames(names)));
        Stream<AutoScalingGroup> tagged = config.discovery().stream().flatMap(this::tagged);
        return Stream.concat(named, tagged)
                .collect(Collectors.toMap(
                        AutoScalingGroup::autoScalingGroupName, group -> group, (_, later) -> later, TreeMap::new));
    }

    Optional<AutoScalingGroup> find(String name) {
        return list(request -> request.autoScalingGroupNames(name))
                .filter(group -> name.equals(group.autoScalingGroupName()))
                .findFirst();
    }

    /** The latest attempts to launch an instance, newest first. */
    List<Activity> launches(String name) {
        return client
                .describeScalingActivities(
                        request -> request.autoScalingGroupName(name).maxRecords(ACTIVITIES_READ))
                .activities()
                .stream()
                .filter(activity -> activity.startTime() != null
                        && Strings.nullToEmpty(activity.description()).startsWith("Launching"))
                .sorted(Comparator.comparing(Activity::startTime).reversed())
                .toList();
    }

    static Map<String, String> tags(AutoScalingGroup group) {
        return group.tags().stream()
                .collect(Collectors.toMap(
                        TagDescription::key, tag -> Strings.nullToEmpty(tag.value()), (_, later) -> later));
    }

    static boolean suspends(AutoScalingGroup group, String process) {
        return group.suspendedProcesses().stream().anyMatch(suspended -> process.equals(suspended.processName()));
    }

    /** Those that somebody has set aside, or that rest in a warm pool, are no part of the target, and are left out. */
    static List<Instance> instances(AutoScalingGroup group) {
        return group.instances().stream()
                .flatMap(instance -> state(Strings.nullToEmpty(instance.lifecycleStateAsString()))
                        .map(state -> Instance.of(instance.instanceId(), state))
                        .stream())
                .toList();
    }

    private static Optional<Instance.State> state(String lifecycle) {
        return switch (Iterables.getFirst(Splitter.on(':').split(lifecycle), "")) {
            case "Pending" -> Optional.of(Instance.State.CREATING);
            case "InService" -> Optional.of(Instance.State.RUNNING);
            case "Terminating", "Terminated" -> Optional.of(Instance.State.DELETING);
            case "Warmed", "Standby", "EnteringStandby", "Detaching", "Detached" -> Optional.empty();
            case null, default -> Optional.of(Instance.State.UNKNOWN);
        };
    }

    /** The tags are compared here too: AWS takes only a few filters, and a group too many would be another cluster's. */
    private Stream<AutoScalingGroup> tagged(Map<String, String> wanted) {
        List<Filter> filters = wanted.entrySet().stream()
                .limit(FILTERS_AT_ONCE)
                .map(tag -> tag.getValue().isEmpty()
                        ? Filter.builder().name("tag-key").values(tag.getKey()).build()
                        : Filter.builder()
                                .name("tag:" + tag.getKey())
                                .values(tag.getValue())
                                .build())
                .toList();
        return list(request -> request.filters(filters)).filter(group -> {
            Map<String, String> tags = tags(group);
            return wanted.entrySet().stream()
                    .allMatch(tag -> tag.getValue().isEmpty()
                            ? tags.containsKey(tag.getKey())
                            : tag.getValue().equals(tags.get(tag.getKey())));
        });
    }

    private Stream<AutoScalingGroup> list(Consumer<DescribeAutoScalingGroupsRequest.Builder> which) {
        List<AutoScalingGroup> groups = new ArrayList<>();
        int pages = 0;
        for (DescribeAutoScalingGroupsResponse page :
                client.describeAutoScalingGroupsPaginator(which.andThen(request -> request.maxRecords(PAGE)))) {
            groups.addAll(page.autoScalingGroups());
            if (Math.max(++pages, groups.size()) > MOST_GROUPS) {
                throw new Failure("AWS lists more than " + MOST_GROUPS + " groups; narrow --node-group-auto-discovery");
            }
        }
        return groups.stream();
    }
}
