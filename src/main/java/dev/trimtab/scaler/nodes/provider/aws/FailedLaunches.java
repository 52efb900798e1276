package dev.trimtab.scaler.nodes.provider.aws;

import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.ProviderError;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.autoscaling.model.Activity;
import software.amazon.awssdk.services.autoscaling.model.ScalingActivityStatusCode;

/** AWS accepts any target. That it cannot deliver shows only in the group's scaling activities. */
final class FailedLaunches {
    private static final Logger LOG = Logger.getLogger(FailedLaunches.class);
    private static final String ID = "not-launched-";

    /** Activities get their times from another clock, in whole seconds. */
    private static final Duration SKEW = Duration.ofSeconds(2);

    private static final Set<ScalingActivityStatusCode> ENDED = Set.of(
            ScalingActivityStatusCode.SUCCESSFUL,
            ScalingActivityStatusCode.FAILED,
            ScalingActivityStatusCode.CANCELLED);

    private final AutoScalingGroups groups;
    private final InstantSource clock;

    /** By group. Failures from before then were those of other orders. */
    private final Map<String, Instant> shortSince = new ConcurrentHashMap<>();

    private final Set<String> unreadable = ConcurrentHashMap.newKeySet();

    FailedLaunches(AutoScalingGroups groups, InstantSource clock) {
        this.groups = groups;
        this.clock = clock;
    }

    static boolean standsIn(Instance instance) {
        return instance.id().startsWith(ID);
    }

    void ordering(String group) {
        shortSince.put(group, clock.instant());
    }

    /** A stand-in for each missing instance, if the latest attempt to launch one has failed. */
    List<Instance> of(String group, int missing) {
        if (missing <= 0) {
            shortSince.computeIfPresent(
                    group, (_, since) -> since.plus(Duration.ofMinutes(1)).isAfter(clock.instant()) ? since : null);
            return List.of();
        }
        Instant since = shortSince.computeIfAbsent(group, _ -> clock.instant()).minus(SKEW);
        return launches(group).stream()
                .findFirst()
                .filter(latest -> latest.statusCode() == ScalingActivityStatusCode.FAILED
                        && !latest.startTime().isBefore(since))
                .map(latest -> ProviderError.other(
                        "LaunchFailed", AwsClients.line(Objects.toString(latest.statusMessage(), "the launch failed"))))
                .map(error -> IntStream.rangeClosed(1, missing)
                        .mapToObj(number -> Instance.failed(ID + number, error))
                        .toList())
                .orElse(List.of());
    }

    /** Whether an instance is being launched that the group does not list yet. */
    boolean unlistedLaunch(String group, List<Instance> listed) {
        return launches(group).stream()
                .anyMatch(launch -> !ENDED.contains(launch.statusCode())
                        && listed.stream()
                                .noneMatch(instance -> launch.description().contains(instance.id())));
    }

    /** Without them, an order that is not delivered ends at --max-node-provision-time. */
    private List<Activity> launches(String group) {
        try {
            List<Activity> launches = groups.launches(group);
            unreadable.remove(group);
            return launches;
        } catch (SdkException e) {
            if (unreadable.add(group)) {
                LOG.warnf("The scaling activities of group %s cannot be read: %s", group, AwsClients.describe(e));
            }
            return List.of();
        }
    }
}
