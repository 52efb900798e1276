package dev.trimtab.scaler.nodes.provider.externalgrpc;

import com.google.protobuf.util.Durations;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.provider.TemplateNodes;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.KubernetesNode;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.TemplateReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireInstance;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireNode;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts between our values and the protocol's messages. A bad value throws {@link IllegalArgumentException}. */
final class Wire {
    private static final int LONGEST_DAYS = 36_500;

    private Wire() {}

    static WireNode node(Node node) {
        return WireNode.newBuilder()
                .setName(node.name())
                .setProviderId(node.providerId())
                .putAllLabels(node.labels())
                .putAllAnnotations(node.annotations())
                .build();
    }

    /** Servers know an instance that never became a Node by its id in both fields. */
    static WireNode node(Instance instance) {
        return WireNode.newBuilder()
                .setName(instance.id())
                .setProviderId(instance.id())
                .build();
    }

    static Instance instance(WireInstance instance) {
        WireInstance.Fault fault = instance.getStatus().getFault();
        Instance.State state = switch (instance.getStatus().getState()) {
            // Many servers give no status at all.
            case UNSPECIFIED, RUNNING -> Instance.State.RUNNING;
            case CREATING -> Instance.State.CREATING;
            case DELETING -> Instance.State.DELETING;
            case UNRECOGNIZED -> Instance.State.UNKNOWN;
        };
        if (state != Instance.State.CREATING || fault.getCode().isEmpty()) {
            return Instance.of(instance.getId(), state);
        }
        return Instance.failed(instance.getId(), ProviderError.other(fault.getCode(), fault.getMessage()));
    }

    static @Nullable Node template(String group, TemplateReply reply) {
        KubernetesNode node = reply.hasNode() ? reply.getNode() : reply.getOldNode();
        Resources capacity = resources(node.getStatus().getCapacityMap());
        Resources allocatable = resources(node.getStatus().getAllocatableMap());
        if (capacity.isEmpty() && allocatable.isEmpty()) {
            return null;
        }
        return TemplateNodes.of(
                node.getMetadata().getName().isEmpty()
                        ? group + "-template"
                        : node.getMetadata().getName(),
                node.getMetadata().getLabelsMap(),
                node.getSpec().getTaintsList().stream()
                        .map(taint -> new Taint(taint.getKey(), taint.getValue(), taint.getEffect()))
                        .toList(),
                capacity.isEmpty() ? allocatable : capacity,
                allocatable.isEmpty() ? capacity : allocatable);
    }

    /** Each duration goes under both numbers: some servers crash on an absent one. */
    static WireOptions options(GroupOptions defaults) {
        long unneeded = nanos(defaults.scaleDownUnneededTime());
        long unready = nanos(defaults.scaleDownUnreadyTime());
        long provision = nanos(defaults.maxNodeProvisionTime());
        return WireOptions.newBuilder()
                .setUtilizationThreshold(Objects.requireNonNullElse(defaults.scaleDownUtilizationThreshold(), 0.0))
                .setGpuUtilizationThreshold(
                        Objects.requireNonNullElse(defaults.scaleDownGpuUtilizationThreshold(), 0.0))
                .setIgnoreDaemonSetsUtilization(Boolean.TRUE.equals(defaults.ignoreDaemonSetsUtilization()))
                .setUnneededTime(Durations.fromNanos(unneeded))
                .setUnreadyTime(Durations.fromNanos(unready))
                .setProvisionTime(Durations.fromNanos(provision))
                .setOldUnneededTime(WireOptions.Nanoseconds.newBuilder().setCount(unneeded))
                .setOldUnreadyTime(WireOptions.Nanoseconds.newBuilder().setCount(unready))
                .setOldProvisionTime(WireOptions.Nanoseconds.newBuilder().setCount(provision))
                .build();
    }

    static GroupOptions options(WireOptions options) {
        Duration provision = duration(
                options.hasProvisionTime(),
                options.getProvisionTime(),
                options.hasOldProvisionTime(),
                options.getOldProvisionTime());
        return new GroupOptions(
                share(options.getUtilizationThreshold()),
                share(options.getGpuUtilizationThreshold()),
                duration(
                        options.hasUnneededTime(),
                        options.getUnneededTime(),
                        options.hasOldUnneededTime(),
                        options.getOldUnneededTime()),
                duration(
                        options.hasUnreadyTime(),
                        options.getUnreadyTime(),
                        options.hasOldUnreadyTime(),
                        options.getOldUnreadyTime()),
                // Zero is what a server leaves that does not know the field. It would have every new machine deleted.
                Duration.ZERO.equals(provision) ? null : provision,
                null,
                options.getIgnoreDaemonSetsUtilization(),
                options.getZeroOrMaxNodeScaling());
    }

    private static @Nullable Duration duration(
            boolean hasNew, com.google.protobuf.Duration current, boolean hasOld, WireOptions.Nanoseconds old) {
        if (!hasNew && !hasOld) {
            return null;
        }
        Duration duration = hasNew
                ? Duration.ofSeconds(current.getSeconds(), current.getNanos())
                : Duration.ofNanos(old.getCount());
        if (duration.isNegative() || duration.toDays() > LONGEST_DAYS) {
            throw new BadInput("a duration is negative, or longer than a century");
        }
        return duration;
    }

    private static double share(double threshold) {
        if (threshold >= 0 && threshold <= 1) {
            return threshold;
        }
        throw new BadInput("the utilization threshold " + threshold + " is not between 0 and 1");
    }

    private static long nanos(@Nullable Duration duration) {
        return duration == null ? 0 : duration.toNanos();
    }

    private static Resources resources(Map<String, KubernetesNode.Amount> amounts) {
        return new Resources(amounts.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        amount -> Quantity.parse(amount.getValue().getText()))));
    }
}
