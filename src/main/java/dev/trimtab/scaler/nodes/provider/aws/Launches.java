package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.base.Strings;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.InstanceRequirements;
import software.amazon.awssdk.services.autoscaling.model.InstancesDistribution;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateOverrides;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.autoscaling.model.MixedInstancesPolicy;
import software.amazon.awssdk.services.ec2.model.MarketType;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** Finds a group's {@link Launch} in its mixed-instances policy, its launch template or its launch configuration. */
final class Launches {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private final AwsClients clients;
    private final Lookups<LaunchTemplateSpecification, Launch> templates;
    private final Lookups<String, Launch> configurations;

    Launches(AwsClients clients, InstantSource clock) {
        this.clients = clients;
        templates = new Lookups<>("its launch template", LIFETIME, this::template, Runnable::run, clock);
        configurations = new Lookups<>("its launch configuration", LIFETIME, this::configuration, Runnable::run, clock);
    }

    /** Throws {@link Failure}. */
    Launch of(AutoScalingGroup group) {
        MixedInstancesPolicy policy = group.mixedInstancesPolicy();
        if (policy == null || policy.launchTemplate() == null) {
            return (group.launchTemplate() != null
                            ? templates.of(group.launchTemplate())
                            : configurations.of(Strings.nullToEmpty(group.launchConfigurationName())))
                    .orThrow();
        }
        List<LaunchTemplateOverrides> overrides = policy.launchTemplate().overrides();
        Launch launch = overrides.isEmpty()
                ? templates
                        .of(policy.launchTemplate().launchTemplateSpecification())
                        .orThrow()
                : new Launch(
                        overrides.stream()
                                .map(LaunchTemplateOverrides::instanceType)
                                .filter(Objects::nonNull)
                                .distinct()
                                .toList(),
                        least(overrides.getFirst().instanceRequirements()),
                        0);
        return new Launch(
                launch.types(), launch.least(), spotShare(policy.instancesDistribution(), group.desiredCapacity()));
    }

    /** Whether its target counts something other than instances, so that adding one may add no node, or several. */
    static boolean weighted(AutoScalingGroup group) {
        MixedInstancesPolicy policy = group.mixedInstancesPolicy();
        return !Objects.toString(group.desiredCapacityType(), "units").equals("units")
                || (policy != null
                        && policy.launchTemplate() != null
                        && policy.launchTemplate().overrides().stream()
                                .anyMatch(override -> !Objects.toString(override.weightedCapacity(), "1")
                                        .equals("1")));
    }

    private static double spotShare(@Nullable InstancesDistribution distribution, int target) {
        return distribution == null || target < Objects.requireNonNullElse(distribution.onDemandBaseCapacity(), 0)
                ? 0
                : 1 - Objects.requireNonNullElse(distribution.onDemandPercentageAboveBaseCapacity(), 100) / 100.0;
    }

    private Launch template(LaunchTemplateSpecification which) {
        ResponseLaunchTemplateData data = clients
                .ec2()
                .describeLaunchTemplateVersions(request -> request.launchTemplateId(which.launchTemplateId())
                        .launchTemplateName(which.launchTemplateId() == null ? which.launchTemplateName() : null)
                        .versions(Objects.toString(which.version(), "$Default")))
                .launchTemplateVersions()
                .stream()
                .findFirst()
                .orElseThrow(() -> new Failure("it has no such version"))
                .launchTemplateData();
        var needs = data.instanceRequirements();
        return new Launch(
                Stream.ofNullable(data.instanceTypeAsString()).toList(),
                needs == null
                        ? Resources.NONE
                        : size(
                                needs.vCpuCount().min(),
                                needs.memoryMiB().min(),
                                needs.acceleratorManufacturersAsStrings(),
                                needs.acceleratorCount() == null
                                        ? null
                                        : needs.acceleratorCount().min()),
                data.instanceMarketOptions() != null
                                && data.instanceMarketOptions().marketType() == MarketType.SPOT
                        ? 1
                        : 0);
    }

    private Launch configuration(String name) {
        return clients
                .autoScaling()
                .describeLaunchConfigurations(request -> request.launchConfigurationNames(name))
                .launchConfigurations()
                .stream()
                .findFirst()
                .map(found -> new Launch(
                        List.of(found.instanceType()),
                        Resources.NONE,
                        Strings.isNullOrEmpty(found.spotPrice()) ? 0 : 1))
                .orElseThrow(() -> new Failure("it does not exist"));
    }

    private static Resources least(@Nullable InstanceRequirements needs) {
        return needs == null
                ? Resources.NONE
                : size(
                        needs.vCpuCount().min(),
                        needs.memoryMiB().min(),
                        needs.acceleratorManufacturersAsStrings(),
                        needs.acceleratorCount() == null
                                ? null
                                : needs.acceleratorCount().min());
    }

    private static Resources size(int cores, int mebibytes, List<String> makers, @Nullable Integer accelerators) {
        Resources size = Resources.of(Quantity.millicores(1000L * cores), Quantity.bytes((long) mebibytes << 20));
        return accelerators != null && makers.equals(List.of("nvidia"))
                ? size.with("nvidia.com/gpu", Quantity.of(accelerators, Quantity.Notation.DECIMAL))
                : size;
    }
}
