package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.base.CaseFormat;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.provider.GroupSettings;
import dev.trimtab.scaler.nodes.provider.TemplateNodes;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.ec2.model.GpuDeviceInfo;
import software.amazon.awssdk.services.ec2.model.InstanceTypeInfo;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** Describes the node that a group would add, for scaling from zero. Tags win over EKS, and EKS over the instance type. */
final class AwsTemplates {
    static final String TAG = "k8s.io/cluster-autoscaler/node-template/";
    private static final Quantity DEFAULT_PODS = Quantity.parse("110");
    private static final Pattern TAINT = Pattern.compile("(?:([^:]*):)?(NoSchedule|PreferNoSchedule|NoExecute)");
    private static final Map<String, String> GPU_BY_MAKER = Map.of("NVIDIA", "nvidia.com/gpu", "AMD", "amd.com/gpu");

    private record Shape(Resources capacity, String architecture) {}

    private record ManagedGroup(String cluster, String name) {}

    private final AwsClients clients;
    private final String region;
    private final Lookups<String, Shape> shapes;
    private final Lookups<ManagedGroup, Nodegroup> managed;

    AwsTemplates(AwsClients clients, String region, InstantSource clock) {
        this.clients = clients;
        this.region = region;
        shapes = new Lookups<>("its instance type", Duration.ofDays(1), this::shape, Runnable::run, clock);
        managed = new Lookups<>(
                "its EKS node group",
                Duration.ofMinutes(5),
                group -> clients.eks()
                        .describeNodegroup(
                                request -> request.clusterName(group.cluster()).nodegroupName(group.name()))
                        .nodegroup(),
                Runnable::run,
                clock);
    }

    /** Throws {@link Failure}, or {@link BadInput} that names a tag. */
    Node of(AutoScalingGroup group, Launch launch) {
        Map<String, String> own = AutoScalingGroups.tags(group);
        Optional<Nodegroup> eks = Optional.of(new ManagedGroup(
                        own.getOrDefault("eks:cluster-name", ""), own.getOrDefault("eks:nodegroup-name", "")))
                .filter(names -> !names.cluster().isEmpty() && !names.name().isEmpty())
                .flatMap(names -> managed.of(names).value());
        Map<String, String> all = new HashMap<>(eks.map(Nodegroup::tags).orElse(Map.of()));
        all.putAll(own);
        GroupSettings tags = new GroupSettings("tag", all);

        List<Shape> possible =
                launch.types().stream().map(type -> shapes.of(type).orThrow()).toList();
        Resources capacity = possible.stream()
                .map(Shape::capacity)
                .reduce(AwsTemplates::least)
                .orElse(launch.least())
                .with(Resources.PODS, DEFAULT_PODS)
                .overriddenBy(new Resources(tags.under(TAG + "resources/", GroupSettings::amount)));
        if (capacity.cpuMillis() <= 0 || capacity.memoryBytes() <= 0) {
            throw new Failure("it names no instance type");
        }

        String name = group.autoScalingGroupName() + "-template";
        Map<String, String> labels = new HashMap<>(Map.of(
                "kubernetes.io/hostname",
                name,
                "kubernetes.io/os",
                "linux",
                "kubernetes.io/arch",
                possible.stream().map(Shape::architecture).findFirst().orElse("amd64"),
                "topology.kubernetes.io/region",
                region));
        launch.types().stream().findFirst().ifPresent(type -> labels.put(PriceList.INSTANCE_TYPE, type));
        // AWS lists the zones in any order, and a template that changes would count as a new kind of node.
        group.availabilityZones().stream()
                .sorted()
                .findFirst()
                .ifPresent(zone -> labels.putAll(
                        Map.of("topology.kubernetes.io/zone", zone, "topology.ebs.csi.aws.com/zone", zone)));
        eks.ifPresent(found -> labels.putAll(labels(found)));
        labels.putAll(tags.under(TAG + "label/", value -> value));

        Map<List<String>, Taint> taints = new LinkedHashMap<>();
        Stream.concat(eks.stream().flatMap(AwsTemplates::taints), taints(tags))
                .forEach(taint -> taints.put(List.of(taint.key(), taint.effect()), taint));
        return TemplateNodes.of(name, labels, List.copyOf(taints.values()), capacity, capacity);
    }

    /** AWS may launch any of a group's types, so only what all of them have is certain. */
    private static Resources least(Resources one, Resources other) {
        return new Resources(Maps.toMap(
                Sets.intersection(one.amounts().keySet(), other.amounts().keySet()),
                name -> one.orZero(name).min(other.orZero(name))));
    }

    private Shape shape(String type) {
        InstanceTypeInfo info =
                clients
                        .ec2()
                        .describeInstanceTypes(request -> request.instanceTypesWithStrings(type))
                        .instanceTypes()
                        .stream()
                        .findFirst()
                        .orElseThrow(() -> new Failure("EC2 does not know " + type));
        Resources capacity = Resources.of(
                Quantity.millicores(1000L * info.vCpuInfo().defaultVCpus()),
                Quantity.bytes(info.memoryInfo().sizeInMiB() << 20));
        for (GpuDeviceInfo gpu : info.gpuInfo() == null
                ? List.<GpuDeviceInfo>of()
                : info.gpuInfo().gpus()) {
            String resource = GPU_BY_MAKER.get(Strings.nullToEmpty(gpu.manufacturer()));
            if (resource != null) {
                capacity = capacity.with(resource, Quantity.of(gpu.count(), Quantity.Notation.DECIMAL));
            }
        }
        return new Shape(
                capacity, info.processorInfo().supportedArchitecturesAsStrings().contains("arm64") ? "arm64" : "amd64");
    }

    private static Map<String, String> labels(Nodegroup group) {
        Map<String, String> labels = new HashMap<>(group.labels());
        labels.put("eks.amazonaws.com/nodegroup", group.nodegroupName());
        labels.put("eks.amazonaws.com/capacityType", Objects.toString(group.capacityTypeAsString(), "ON_DEMAND"));
        if (Strings.nullToEmpty(group.amiTypeAsString()).startsWith("WINDOWS")) {
            labels.put("kubernetes.io/os", "windows");
        }
        return labels;
    }

    private static Stream<Taint> taints(Nodegroup group) {
        return group.taints().stream()
                .map(taint -> new Taint(
                        taint.key(),
                        Strings.nullToEmpty(taint.value()),
                        CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, taint.effectAsString())));
    }

    private static Stream<Taint> taints(GroupSettings tags) {
        return tags
                .under(TAG + "taint/", text -> {
                    Matcher parts = TAINT.matcher(text);
                    if (!parts.matches()) {
                        throw new BadInput("'" + text + "' is not value:Effect, such as true:NoSchedule");
                    }
                    return parts;
                })
                .entrySet()
                .stream()
                .map(tag -> new Taint(
                        tag.getKey(),
                        Strings.nullToEmpty(tag.getValue().group(1)),
                        tag.getValue().group(2)));
    }
}
