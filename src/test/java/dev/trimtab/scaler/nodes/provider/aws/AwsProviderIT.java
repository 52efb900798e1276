package dev.trimtab.scaler.nodes.provider.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.google.common.util.concurrent.MoreExecutors;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Taint;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import dev.trimtab.scaler.nodes.provider.TestFleet;
import dev.trimtab.scaler.nodes.provider.aws.Moto.Answer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateOverrides;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateSpecification;

/** The provider against moto. Each test has groups of its own. */
class AwsProviderIT {
    private static final ChangeResult DONE = new ChangeResult.Done();
    private static final String TERMINATE = "TerminateInstanceInAutoScalingGroup";
    private static final String DESCRIBE = "DescribeAutoScalingGroups";

    @AutoClose
    static Moto moto;

    @AutoClose
    CloudProvider provider;

    final String name = "group-" + UUID.randomUUID();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    Authority authority = Authority.ALWAYS;

    @BeforeAll
    static void start() throws IOException {
        moto = new Moto();
    }

    @BeforeEach
    void connectToTheGroupOfThisTest() {
        moto.forget();
        connect(List.of("0:5:" + name), List.of());
    }

    @Test
    void discoveryNeedsEveryTagAndFlagsOnlyNarrowTheBounds() {
        moto.addGroup(name, "m5.large", 0, Map.of(Moto.DISCOVERED, "true", name, "owned"), _ -> {});
        moto.addGroup(name + "-of-another-cluster", "m5.large", 0, Map.of(Moto.DISCOVERED, "true"), _ -> {});
        moto.addGroup(name + "-shared", "m5.large", 0, Map.of(Moto.DISCOVERED, "true", name, "shared"), _ -> {});
        connect(
                List.of("1:9:" + name + "-shared", "0:1:absent"),
                List.of("asg:tag=" + Moto.DISCOVERED + "," + name + "=owned"));

        assertThat(provider.refresh(List.of()))
                .extracting(NodeGroup::id, NodeGroup::min, NodeGroup::max, group -> group.problem() != null)
                .containsExactly(
                        tuple(name, 0, 5, false), tuple(name + "-shared", 1, 5, false), tuple("absent", 0, 0, true));
    }

    @Test
    void aTemplateHasTheInstanceTypeAndTheTags() {
        String tag = AwsTemplates.TAG;
        moto.addGroup(
                name,
                "g4dn.xlarge",
                0,
                Map.of(
                        tag + "label/team",
                        "ml",
                        tag + "taint/dedicated",
                        "ml:NoSchedule",
                        tag + "resources/ephemeral-storage",
                        "80Gi",
                        tag + "autoscaling-options/scaledownunneededtime",
                        "1h",
                        Price.ANNOTATION,
                        "0.5"),
                _ -> {});

        NodeGroup group = group();
        Node template = group.template();
        assertThat(template.allocatable().amounts())
                .containsOnly(
                        entry("cpu", Quantity.parse("4")),
                        entry("memory", Quantity.parse("16Gi")),
                        entry("pods", Quantity.parse("110")),
                        entry("nvidia.com/gpu", Quantity.parse("1")),
                        entry("ephemeral-storage", Quantity.parse("80Gi")));
        assertThat(template.labels())
                .contains(
                        entry("team", "ml"),
                        entry(PriceList.INSTANCE_TYPE, "g4dn.xlarge"),
                        entry("topology.kubernetes.io/zone", Moto.ZONE),
                        entry("kubernetes.io/arch", "amd64"));
        assertThat(template.taints()).containsExactly(new Taint("dedicated", "ml", "NoSchedule"));
        assertThat(group.options().scaleDownUnneededTime()).isEqualTo(Duration.ofHours(1));
        assertThat(price(group)).isEqualTo(new Price(0.5, Price.Source.GROUP));
    }

    @Test
    void aBadTagIsNamedAndHoldsWhatItWasMeantToSteer() {
        moto.addGroup(
                name,
                "m5.large",
                0,
                Map.of(
                        AwsTemplates.TAG + "taint/dedicated",
                        "ml",
                        AwsTemplates.TAG + "autoscaling-options/scaledownunneededtime",
                        "long"),
                _ -> {});

        assertThat(group().problem()).contains("taint/dedicated", "value:Effect");
        assertThat(group().shrinkHold()).contains("scaledownunneededtime");
    }

    @Test
    void aMixedGroupPromisesOnlyWhatAllItsTypesHaveAndCostsItsBlendOfSpot() {
        mixed(null, "c6g.xlarge", "r6g.large");
        moto.answer("GetProducts", Answer.price(0.2));
        moto.answer(
                "DescribeSpotPriceHistory",
                new Answer(
                        200,
                        "<R><spotPriceHistorySet>" + spot(Moto.ZONE, 0.1, now)
                                + spot(Moto.ZONE, 0.9, now.minusSeconds(60)) + spot("us-east-1b", 0.5, now)
                                + "</spotPriceHistorySet></R>"));

        NodeGroup group = group();
        assertThat(group.template().allocatable().cpuMillis()).isEqualTo(2000);
        assertThat(group.template().allocatable().memoryBytes()).isEqualTo(8L << 30);
        assertThat(group.template().labels()).containsEntry("kubernetes.io/arch", "arm64");
        assertThat(price(group).perHour()).isCloseTo(0.25 * 0.2 + 0.75 * 0.1, within(1e-9));
    }

    @Test
    void aGroupThatCountsInWeightsIsLeftAlone() {
        mixed("4", "m5.xlarge");

        assertThat(group().problem()).contains("weights");
    }

    @Test
    void aManagedGroupHasItsLabelsAndTaintsFromEks() {
        moto.addGroup(
                name,
                "m5.large",
                0,
                Map.of(
                        "eks:cluster-name",
                        "prod",
                        "eks:nodegroup-name",
                        "batch",
                        AwsTemplates.TAG + "label/tier",
                        "tag"),
                _ -> {});
        moto.admin
                .eks()
                .createCluster(cluster -> cluster.name("prod")
                        .roleArn("arn:aws:iam::123456789012:role/eks")
                        .resourcesVpcConfig(_ -> {}));
        moto.admin
                .eks()
                .createNodegroup(group -> group.clusterName("prod")
                        .nodegroupName("batch")
                        .nodeRole("arn:aws:iam::123456789012:role/node")
                        .subnets("subnet-1")
                        .capacityType("SPOT")
                        .labels(Map.of("tier", "eks", "work", "batch"))
                        .taints(software.amazon.awssdk.services.eks.model.Taint.builder()
                                .key("batch")
                                .effect("PREFER_NO_SCHEDULE")
                                .build()));

        Node template = group().template();
        assertThat(template.labels())
                .contains(
                        entry("tier", "tag"),
                        entry("work", "batch"),
                        entry("eks.amazonaws.com/nodegroup", "batch"),
                        entry("eks.amazonaws.com/capacityType", "SPOT"));
        assertThat(template.taints()).containsExactly(new Taint("batch", "", "PreferNoSchedule"));
    }

    @Test
    void aPriceIsAskedForOnceAndOutlivesAFailureAndWithoutOneTheEstimateSaysWhy() {
        plain(0);
        assertThat(price(group()).estimated()).isTrue();
        assertThat(group().prices().problem()).contains("pricing:GetProducts", "AccessDenied");
        assertThat(moto.calls("GetProducts"))
                .singleElement()
                .asString()
                .contains("\"Value\":\"m5.large\"", "\"Value\":\"us-east-1\"");

        moto.answer("GetProducts", Answer.price(0.096));
        now = now.plus(Duration.ofHours(1));
        assertThat(price(group())).isEqualTo(new Price(0.096, Price.Source.PROVIDER));

        moto.forget();
        now = now.plus(Duration.ofDays(1));
        assertThat(price(group()).perHour()).isEqualTo(0.096);
        assertThat(moto.calls("GetProducts")).hasSize(1);
    }

    @Test
    void itGrowsWithinItsBoundsAndLosesOnlyTheInstanceThatIsNamed() {
        plain(0);
        assertThat(provider.grow(group(), 6).problem()).contains("within 0 to 5");
        NodeGroup empty = group();
        assertThat(provider.grow(empty, 3)).isEqualTo(DONE);
        assertThat(provider.grow(empty, 1).problem()).contains("3 now");
        assertThat(provider.lowerTarget(group(), 1).problem()).contains("launched after all");

        List<String> ids = moto.instances(name);
        NodeGroup full = provider.refresh(List.of(
                        TestFleet.node("n", "aws:///" + Moto.ZONE + "/" + ids.get(1)),
                        TestFleet.node("fargate", "aws:///" + Moto.ZONE + "/abc/fargate-ip-1")))
                .getFirst();
        assertThat(full.members()).containsOnlyKeys("n");
        assertThat(provider.delete(full, List.of(full.members().get("n")))).containsValue(DONE);
        assertThat(moto.instances(name)).containsExactlyInAnyOrder(ids.get(0), ids.get(2));
        assertThat(group().target()).isEqualTo(2);
    }

    @Test
    void anInstanceOfAnotherGroupIsNeverTerminated() {
        plain(1);
        moto.addGroup(name + "-other", "m5.large", 1, Map.of(), _ -> {});

        provider.delete(
                group(), List.of(Instance.of(moto.instances(name + "-other").getFirst(), Instance.State.RUNNING)));
        assertThat(moto.calls(TERMINATE)).isEmpty();
    }

    @Test
    void aTerminationWhoseAnswerIsLostIsNotSentAgain() {
        plain(2);
        NodeGroup group = group();
        List<Instance> first = group.instances().subList(0, 1);
        moto.answer(TERMINATE, Answer.LOST);

        assertThat(provider.delete(group, first).values()).singleElement().isInstanceOf(ChangeResult.Unknown.class);
        assertThat(provider.delete(group, first)).containsValue(DONE);
        assertThat(moto.calls(TERMINATE)).hasSize(1);
        assertThat(moto.group(name).desiredCapacity()).isEqualTo(1);
    }

    @Test
    void aThrottledReadIsRepeatedAndAThrottledOrderIsNotTheGroupsFault() {
        plain(0);
        AtomicInteger refusals = new AtomicInteger(1);
        moto.script(
                DESCRIBE,
                _ -> Optional.of(Answer.error(400, "Throttling")).filter(_ -> refusals.getAndDecrement() > 0));
        moto.answer("SetDesiredCapacity", Answer.error(400, "Throttling"));
        assertThat(provider.grow(group(), 1)).isInstanceOf(ChangeResult.Postponed.class);

        moto.answer("SetDesiredCapacity", Answer.error(403, "AccessDenied"));
        assertThat(provider.grow(group(), 1)).isInstanceOf(ChangeResult.Refused.class);
        assertThat(moto.calls("SetDesiredCapacity")).hasSize(2);
        assertThat(group().target()).isZero();
    }

    @Test
    void everyPageIsRead() {
        moto.script(
                DESCRIBE,
                request -> Optional.of(
                        request.contains("NextToken=more")
                                ? page("b", 0, "", "")
                                : page("a", 0, "", "<NextToken>more</NextToken>")));
        connect(List.of("0:5:a", "0:5:b"), List.of());

        assertThat(provider.refresh(List.of()))
                .extracting(NodeGroup::id, NodeGroup::max)
                .containsExactly(tuple("a", 5), tuple("b", 5));
    }

    @Test
    void instancesInAWarmPoolOrOnStandbyAreNoPartOfTheGroup() {
        moto.answer(
                DESCRIBE,
                page(
                        name,
                        2,
                        Stream.of(
                                        "InService",
                                        "Pending:Wait",
                                        "Warmed:Stopped",
                                        "Warmed:Pending",
                                        "Standby",
                                        "Terminating:Wait",
                                        "Novel")
                                .map(state ->
                                        "<member><InstanceId>i-%1$s</InstanceId><LifecycleState>%1$s</LifecycleState></member>"
                                                .formatted(state))
                                .collect(Collectors.joining()),
                        ""));

        NodeGroup group = group();
        assertThat(group.instances())
                .extracting(Instance::state)
                .containsExactly(
                        Instance.State.RUNNING,
                        Instance.State.CREATING,
                        Instance.State.DELETING,
                        Instance.State.UNKNOWN);
        assertThat(provider.delete(
                                group,
                                List.of(
                                        Instance.of("i-Standby", Instance.State.RUNNING),
                                        group.instances().getLast()))
                        .values())
                .hasOnlyElementsOfType(ChangeResult.Refused.class);
        assertThat(moto.calls(TERMINATE)).isEmpty();
    }

    @Test
    void suspendedProcessesAndALostLeadershipAreRespected() {
        plain(1);
        authority = Authority.OBSERVER;
        assertThat(provider.grow(group(), 1)).isInstanceOf(ChangeResult.Withheld.class);

        authority = Authority.ALWAYS;
        moto.admin
                .autoScaling()
                .suspendProcesses(
                        request -> request.autoScalingGroupName(name).scalingProcesses("Launch", "Terminate"));
        NodeGroup group = group();
        assertThat(group.shrinkHold()).contains("Terminate");
        assertThat(provider.grow(group, 1).problem()).contains("Launch");
        assertThat(provider.delete(group, group.instances()).values())
                .hasOnlyElementsOfType(ChangeResult.Refused.class);
        assertThat(moto.actions()).doesNotContain("SetDesiredCapacity", TERMINATE);
    }

    @Test
    void onlyAFailedLaunchOfThisOrderMeansSoldOutAndItIsGivenUpUnlessAnotherIsUnderWay() {
        plain(0);
        moto.answer(DESCRIBE, page(name, 2, "", ""));
        moto.answer("DescribeScalingActivities", Answer.launch("Failed", "", now.minusSeconds(600)));
        assertThat(group().instances()).isEmpty();

        moto.answer("DescribeScalingActivities", Answer.launch("Failed", "", now));
        NodeGroup soldOut = group();
        assertThat(soldOut.instances())
                .hasSize(2)
                .allMatch(instance -> instance.error().message().contains("sufficient capacity"));

        moto.answer("DescribeScalingActivities", Answer.launch("PreInService", "i-new", now));
        assertThat(provider.delete(soldOut, soldOut.instances()).values())
                .hasOnlyElementsOfType(ChangeResult.Refused.class);

        moto.answer("DescribeScalingActivities", Answer.launch("Failed", "", now));
        assertThat(provider.delete(soldOut, soldOut.instances()).values()).containsOnly(DONE);
        assertThat(moto.calls("SetDesiredCapacity")).singleElement().asString().contains("DesiredCapacity=0");
    }

    @Test
    void aSpotInstanceWithANoticeIsInterrupted() {
        mixed(null, "m5.large");
        provider.grow(group(), 2);
        String noticed = moto.instances(name).getFirst();
        moto.answer(
                "DescribeSpotInstanceRequests",
                new Answer(
                        200,
                        "<R><spotInstanceRequestSet><item><instanceId>" + noticed
                                + "</instanceId><status><code>marked-for-termination</code></status></item></spotInstanceRequestSet></R>"));

        assertThat(group().instances())
                .filteredOn(instance -> instance.state() == Instance.State.INTERRUPTED)
                .extracting(Instance::id)
                .containsExactly(noticed);
    }

    private void connect(List<String> nodes, List<String> discovery) {
        Optional.ofNullable(provider).ifPresent(CloudProvider::close);
        provider = new AwsProvider(
                AwsConfig.read(PoolBounds.parse(nodes), discovery),
                moto.account(),
                Duration.ofMinutes(5),
                () -> authority.refusal(),
                MoreExecutors.newDirectExecutorService(),
                () -> now);
    }

    private NodeGroup group() {
        return provider.refresh(List.of()).getFirst();
    }

    private void plain(int size) {
        moto.addGroup(name, "m5.large", size, Map.of(), _ -> {});
    }

    private void mixed(String weight, String... types) {
        moto.addGroup(
                name,
                "m5.large",
                0,
                Map.of(),
                group -> group.launchTemplate((LaunchTemplateSpecification) null)
                        .mixedInstancesPolicy(policy -> policy.instancesDistribution(
                                        distribution -> distribution.onDemandPercentageAboveBaseCapacity(25))
                                .launchTemplate(template -> template.launchTemplateSpecification(which ->
                                                which.launchTemplateName(name).version("1"))
                                        .overrides(Stream.of(types)
                                                .map(type -> LaunchTemplateOverrides.builder()
                                                        .instanceType(type)
                                                        .weightedCapacity(weight)
                                                        .build())
                                                .toList()))));
    }

    private static Price price(NodeGroup group) {
        return group.priceOf(group.template(), PriceList.EMPTY);
    }

    private static String spot(String zone, double price, Instant since) {
        return "<item><availabilityZone>%s</availabilityZone><spotPrice>%s</spotPrice><timestamp>%s</timestamp></item>"
                .formatted(zone, price, since);
    }

    private static Answer page(String group, int target, String instances, String next) {
        return Answer.result(DESCRIBE, """
    <AutoScalingGroups><member><AutoScalingGroupName>%s</AutoScalingGroupName><MinSize>0</MinSize><MaxSize>5</MaxSize>
    <DesiredCapacity>%s</DesiredCapacity><Instances>%s</Instances></member></AutoScalingGroups>%s
    """.formatted(group, target, instances, next));
    }
}
