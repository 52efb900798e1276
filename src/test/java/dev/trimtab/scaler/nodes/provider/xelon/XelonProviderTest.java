package dev.trimtab.scaler.nodes.provider.xelon;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.trimtab.core.model.Node;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.cloud.XelonCloud.XelonFault;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.ProviderError;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.TestFleet;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XelonProviderTest {
    private static final ChangeResult DONE = new ChangeResult.Done();

    @AutoClose
    static Vertx vertx = Vertx.vertx();

    @AutoClose
    final XelonRig rig = new XelonRig(vertx);

    final XelonCloud cloud = rig.cloud;
    CloudProvider provider = rig.start(XelonRig.TIMING);
    final NodeGroup a = rig.readable(provider, "a");

    @Test
    void acceptedChangesShowAtOnceAlthoughReadsLagAndAreNotCountedTwiceLater() {
        cloud.freezeReads("a");
        assertThat(provider.grow(a, 2)).isEqualTo(DONE);
        assertThat(group().target()).isEqualTo(5);
        assertThat(delete(a.members().get("a-2"))).isEqualTo(DONE);
        assertThat(group().target()).isEqualTo(4);
        assertThat(group().members().get("a-2").state()).isEqualTo(Instance.State.DELETING);
        assertThat(cloud.requests("POST")).containsExactly("POST /pools/a/nodes", "POST /pools/a/nodes");
        assertThat(cloud.requests("DELETE")).containsExactly("DELETE /nodes/n2");

        cloud.recover();
        assertThat(rig.awaitGroup(provider, "a", group -> group.instances().size() == 5)
                        .target())
                .isEqualTo(4);
    }

    @Test
    void anOrderThatIsRefusedHalfWaySaysHowFarItGot() {
        // The authority is asked before each request.
        rig.authority = () -> {
            if (!cloud.requests("POST").isEmpty()) {
                cloud.inject("POST", new XelonFault.Answers(422, "", Map.of()));
            }
            return Optional.empty();
        };

        assertThat(provider.grow(a, 2)).isInstanceOfSatisfying(ChangeResult.Partial.class, partial -> {
            assertThat(partial.target()).isEqualTo(4);
            assertThat(partial.rest()).isInstanceOf(ChangeResult.Refused.class);
        });
        assertThat(group().target()).isEqualTo(4);
    }

    @Test
    void anOrderThatHangsCountsAndDelaysNoOtherPool() throws InterruptedException {
        cloud.inject("POST /pools/a", new XelonFault.Hangs());
        Thread order = Thread.ofPlatform().start(() -> provider.grow(a, 1));
        XelonRig.soon().until(() -> !cloud.requests("POST").isEmpty());
        assertThat(group().target()).isEqualTo(4);
        assertThat(provider.grow(rig.readable(provider, "b"), 1)).isEqualTo(DONE);
        assertThat(order.isAlive()).isTrue();
        order.interrupt();
        order.join();
    }

    @Test
    void anOrderThatTimedOutButTookEffectIsCountedOnceAndNeverRepeated() {
        provider.close();
        XelonTiming usual = XelonRig.TIMING;
        provider = rig.start(new XelonTiming(
                Duration.ofSeconds(1), usual.busyPoll(), usual.idlePoll(), usual.doubtful(), usual.accepted()));
        cloud.freezeReads("a");
        cloud.inject("POST", new XelonFault.ActsAndHangs());
        assertThat(provider.grow(rig.readable(provider, "a"), 1))
                .isEqualTo(new ChangeResult.Unknown("Xelon did not answer within 1s"));
        assertThat(group().target()).isEqualTo(4);
        assertThat(provider.grow(a, 1)).isInstanceOf(ChangeResult.Refused.class);

        cloud.recover();
        assertThat(rig.awaitGroup(provider, "a", group -> group.instances().size() == 4)
                        .target())
                .isEqualTo(4);
        assertThat(cloud.requests("POST")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {422, 504})
    void aChangeThatAReadConfirmsHasSucceededWhateverItsAnswer(int status) {
        cloud.inject("POST", new XelonFault.ActsAndAnswers(status));
        cloud.inject("DELETE", new XelonFault.ActsAndAnswers(status));
        assertThat(provider.grow(a, 1)).isEqualTo(DONE);
        assertThat(delete(a.members().get("a-1"))).isEqualTo(DONE);
        assertThat(group().target()).isEqualTo(3);
    }

    @Test
    void anUnclearOrderCountsForFiveMinutesAndEndsOnlyAfterAGoodRead() {
        cloud.inject("POST", new XelonFault.Answers(500, "{}"));
        assertThat(provider.grow(a, 2)).isInstanceOf(ChangeResult.Unknown.class);
        assertThat(cloud.requests("POST")).hasSize(1);
        rig.now = rig.now.plusSeconds(299);
        rig.awaitReads("a");
        assertThat(group().target()).isEqualTo(4);

        cloud.inject("GET /pools/a", new XelonFault.Answers(503, ""));
        rig.awaitGroup(provider, "a", group -> group.problem() != null);
        rig.now = rig.now.plusSeconds(2);
        rig.awaitReads("a");
        assertThat(group().target()).isEqualTo(4);
        cloud.recover();
        assertThat(rig.readable(provider, "a").target()).isEqualTo(3);
    }

    @Test
    void loweringTheTargetGivesUpOrdersAndNeverAMachine() {
        cloud.inject("POST", new XelonFault.Answers(200, "{}"));
        assertThat(provider.grow(a, 1)).isEqualTo(DONE);
        assertThat(provider.lowerTarget(group(), 2)).isInstanceOf(ChangeResult.Refused.class);
        assertThat(provider.lowerTarget(group(), 1)).isEqualTo(DONE);
        assertThat(group().target()).isEqualTo(3);
        assertThat(cloud.requests("DELETE")).isEmpty();
    }

    @Test
    void aNodeInAnOddStateIsKeptAndHaltsNothing() {
        cloud.setStatus("n1", "Error");
        NodeGroup odd = rig.awaitGroup(
                provider, "a", group -> group.members().get("a-1").state() == Instance.State.UNKNOWN);
        assertThat(odd.problem()).isNull();
        assertThat(delete(a.members().get("a-1"))).isInstanceOf(ChangeResult.Refused.class);
        assertThat(delete(odd.members().get("a-1"))).isInstanceOf(ChangeResult.Refused.class);
        assertThat(provider.grow(odd, 1)).isEqualTo(DONE);
        assertThat(delete(odd.members().get("a-2"))).isEqualTo(DONE);
        assertThat(cloud.requests("DELETE")).containsExactly("DELETE /nodes/n2");
    }

    @Test
    void boundsHoldAndAnotherPoolsNodeIsNotDeleted() {
        assertThat(provider.grow(a, 3).problem()).contains("within 2 to 5");
        delete(rig.readable(provider, "b").members().get("b-4"));
        assertThat(delete(a.members().get("a-1"))).isEqualTo(DONE);
        assertThat(delete(a.members().get("a-1"))).isEqualTo(DONE);
        assertThat(delete(a.members().get("a-2")).problem()).contains("within 2 to 5");
        assertThat(cloud.requests("POST")).isEmpty();
        assertThat(cloud.requests("DELETE")).containsExactly("DELETE /nodes/n1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"120", "Thu, 1 Jan 2026 00:02:00 GMT"})
    void after429NothingIsSentUntilRetryAfter(String retryAfter) {
        cloud.inject("POST", new XelonFault.Answers(429, "", Map.of("Retry-After", retryAfter)));
        assertThat(provider.grow(a, 1))
                .isInstanceOfSatisfying(
                        ChangeResult.Refused.class,
                        refused -> assertThat(refused.error())
                                .returns("HTTP429", ProviderError::code)
                                .returns(false, ProviderError::conflict));
        cloud.recover();
        rig.now = rig.now.plusSeconds(119);
        int reads = cloud.requests("GET /pools/a").size();
        assertThat(delete(a.members().get("a-1")).problem()).contains("no call until 2026-01-01T00:02:00Z");
        assertThat(cloud.requests("GET /pools/a")).hasSize(reads);

        rig.now = rig.now.plusSeconds(1);
        assertThat(provider.grow(rig.readable(provider, "a"), 1)).isEqualTo(DONE);
        assertThat(rig.fleet.size("a")).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<html>",
                "{}",
                "[]",
                "{\"identifier\":\"a\",\"nodes\":7}",
                "{\"identifier\":\"b\",\"nodes\":[]}",
                "{\"nodes\":[{\"identifier\":\"../pools\"}]}",
                "{\"nodes\":[{\"identifier\":\"n1\"},{\"identifier\":\"n1\"}]}",
                "{\"nodes\":[{\"identifier\":\"n1\",\"localvmid\":\"x\"},{\"identifier\":\"n2\",\"localvmid\":\"x\"}]}"
            })
    void aMalformedReplyChangesNothingAndStopsNoOtherPool(String body) {
        cloud.inject("GET /pools/a", new XelonFault.Answers(200, body));
        assertThat(delete(a.members().get("a-1")).problem()).startsWith("Xelon's reply");
        assertThat(provider.grow(a, 1).problem()).startsWith("Xelon's reply");
        assertThat(group().problem()).isNotNull();
        assertThat(group().instances()).isEqualTo(a.instances());
        assertThat(provider.grow(rig.readable(provider, "b"), 1)).isEqualTo(DONE);
        assertThat(cloud.requests("POST")).containsExactly("POST /pools/b/nodes");
        assertThat(cloud.requests("DELETE")).isEmpty();
    }

    @Tag("limits")
    @Test
    void anOversizedReplyIsRefusedWithTheLimit() {
        cloud.inject("GET /pools/a", new XelonFault.Answers(200, Strings.padStart("{\"nodes\":[]}", 1 << 20, ' ')));
        assertThat(delete(a.members().get("a-1")).problem()).doesNotContain("larger than");
        cloud.recover();

        cloud.inject("GET /pools/a", new XelonFault.Answers(200, " ".repeat(1 << 20) + "{\"nodes\":[]}"));
        assertThat(delete(a.members().get("a-1")).problem()).contains("larger than 1 MiB");
    }

    @Test
    void theTokenFollowsNoRedirectAndReachesNoMessage() {
        String token = cloud.environment().get("XELON_TOKEN");
        cloud.inject("POST", new XelonFault.Answers(307, "", Map.of("Location", "/elsewhere")));
        cloud.inject("DELETE", new XelonFault.Answers(403, "{\"message\":\"Bearer " + token + "\\nis wrong\"}"));
        assertThat(provider.grow(a, 1).problem()).contains("redirect");
        assertThat(cloud.requests("POST")).containsExactly("POST /pools/a/nodes");
        assertThat(delete(a.members().get("a-1")).problem()).isEqualTo("Xelon answered 403: Bearer [token] is wrong");
        assertThat(group()).isEqualTo(a);
    }

    @Test
    void leadershipIsCheckedBeforeEachNodeOfAnOrder() {
        rig.authority = () -> cloud.requests("POST").isEmpty() ? Optional.empty() : Optional.of("the Lease is lost");
        assertThat(provider.grow(a, 2))
                .isEqualTo(new ChangeResult.Partial(4, new ChangeResult.Withheld("the Lease is lost")));
        assertThat(delete(a.members().get("a-1"))).isInstanceOf(ChangeResult.Withheld.class);
        assertThat(rig.fleet.size("a")).isEqualTo(4);
        assertThat(group().target()).isEqualTo(4);
    }

    @Test
    void nodesAreMatchedByProviderIdAndNeverByName() {
        List<Node> nodes = List.of(TestFleet.node("a-1", "other://vm-a-1"), TestFleet.node("a-2", "xelon://vm-a-3"));
        assertThat(provider.refresh(nodes).getFirst().members())
                .isEqualTo(Map.of("a-2", Instance.of("n3", Instance.State.RUNNING)));
    }

    private NodeGroup group() {
        return rig.group(provider, "a");
    }

    private ChangeResult delete(Instance instance) {
        return provider.delete(a, List.of(instance)).get(instance);
    }
}
