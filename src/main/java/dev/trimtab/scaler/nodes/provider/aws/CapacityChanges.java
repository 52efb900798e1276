package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.util.concurrent.Striped;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import dev.trimtab.scaler.nodes.provider.ExpectedSizes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;

/**
 * The changing calls. Those for one group take turns, and each starts from a fresh reading. The target is never set
 * below the number of instances, since AWS would then choose one to terminate.
 */
final class CapacityChanges {
    private final AutoScalingGroups groups;
    private final AutoScalingClient client;
    private final ExpectedSizes expected;
    private final FailedLaunches launches;
    private final Authority authority;
    private final Striped<Lock> locks = Striped.lazyWeakLock(1024);

    private record Reading(AutoScalingGroup described, int target, List<Instance> staying) {}

    CapacityChanges(
            AutoScalingGroups groups,
            AutoScalingClient client,
            ExpectedSizes expected,
            FailedLaunches launches,
            Authority authority) {
        this.groups = groups;
        this.client = client;
        this.expected = expected;
        this.launches = launches;
        this.authority = authority;
    }

    ChangeResult grow(NodeGroup group, int by) {
        return inTurn(group, now -> {
            if (AutoScalingGroups.suspends(now.described(), "Launch")) {
                return ChangeResult.refused("LaunchSuspended", "its Launch process is suspended");
            }
            launches.ordering(group.id());
            return resize(group, now, by);
        });
    }

    ChangeResult lower(NodeGroup group, int by) {
        return inTurn(
                group,
                now -> now.target() - by < now.staying().size() || launches.unlistedLaunch(group.id(), now.staying())
                        ? ChangeResult.conflict("an instance has been launched after all")
                        : resize(group, now, -by));
    }

    ChangeResult terminate(NodeGroup group, Instance instance) {
        return inTurn(group, now -> {
            Optional<Instance> present = now.staying().stream()
                    .filter(each -> each.id().equals(instance.id()))
                    .findFirst();
            if (present.isEmpty()) {
                boolean setAside = now.described().instances().stream()
                                .anyMatch(each -> each.instanceId().equals(instance.id()))
                        && AutoScalingGroups.instances(now.described()).stream()
                                .noneMatch(each -> each.id().equals(instance.id()));
                return setAside
                        ? ChangeResult.conflict("instance " + instance.id() + " has been set aside")
                        : new ChangeResult.Done();
            }
            if (present.get().state() == Instance.State.UNKNOWN) {
                return ChangeResult.conflict("instance " + instance.id() + " is in a state that we do not know");
            }
            if (AutoScalingGroups.suspends(now.described(), "Terminate")) {
                return ChangeResult.refused("TerminateSuspended", "its Terminate process is suspended");
            }
            return send(
                    group,
                    now.target(),
                    -1,
                    List.of(instance),
                    () -> client.terminateInstanceInAutoScalingGroup(
                            request -> request.instanceId(instance.id()).shouldDecrementDesiredCapacity(true)));
        });
    }

    private ChangeResult resize(NodeGroup group, Reading now, int by) {
        if (now.target() != group.target()) {
            return ChangeResult.conflict("its target is " + now.target() + " now, not " + group.target());
        }
        return send(
                group,
                now.target(),
                by,
                List.of(),
                () -> client.setDesiredCapacity(request -> request.autoScalingGroupName(group.id())
                        .desiredCapacity(now.target() + by)
                        .honorCooldown(false)));
    }

    private ChangeResult inTurn(NodeGroup group, Function<Reading, ChangeResult> change) {
        Lock lock = locks.get(group.id());
        lock.lock();
        try {
            return withheld()
                    .orElseGet(() -> groups.find(group.id())
                            .map(this::reading)
                            .map(change)
                            .orElseGet(() -> ChangeResult.refused("NotFound", "it no longer exists")));
        } catch (SdkException e) {
            return new ChangeResult.Postponed(AwsClients.describe(e));
        } finally {
            lock.unlock();
        }
    }

    private Reading reading(AutoScalingGroup described) {
        String name = described.autoScalingGroupName();
        return new Reading(
                described,
                expected.target(name, described.desiredCapacity()),
                AutoScalingGroups.instances(described).stream()
                        .filter(instance -> expected.seen(name, instance).state() != Instance.State.DELETING)
                        .toList());
    }

    private ChangeResult send(NodeGroup group, int from, int by, List<Instance> terminated, Runnable call) {
        Optional<ChangeResult> obstacle =
                Bounds.check(from, from + by, group.min(), group.max()).or(this::withheld);
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        ChangeResult result = new ChangeResult.Done();
        try {
            call.run();
        } catch (SdkException e) {
            if (e instanceof AwsServiceException answer && answer.isThrottlingException()) {
                return new ChangeResult.Postponed(AwsClients.describe(e));
            }
            if (e instanceof AwsServiceException answer && answer.statusCode() < 500) {
                return ChangeResult.refused(
                        Objects.toString(answer.awsErrorDetails().errorCode(), "Refused"), AwsClients.describe(e));
            }
            result = new ChangeResult.Unknown(AwsClients.describe(e));
        }
        expected.changed(group.id(), from, from + by, terminated);
        return result;
    }

    private Optional<ChangeResult> withheld() {
        return authority.refusal().map(ChangeResult.Withheld::new);
    }
}
