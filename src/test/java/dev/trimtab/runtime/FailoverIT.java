package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.cloud.XelonCloud.XelonFault;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Leaders are killed and cut off, one after the other. The Lease keeps its default timing. */
class FailoverIT {
    private static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);

    @AutoClose
    static Site failing;

    static ControllerProcess first;
    static ControllerProcess second;

    @Test
    void eachLeaderGoesOnWhereTheLastWasKilledOrCutOff() {
        startFailing();
        aLeaderKilledInMidDrainAndMidOrderLosesNothingAndNothingIsOrderedTwice();
        aLeaderThatCannotRenewStartsNoWriteAfterTheDeadlineAndExits();
    }

    private static void aLeaderKilledInMidDrainAndMidOrderLosesNothingAndNothingIsOrderedTwice() {
        failing.cluster.awaitReadyPods("default", "app=drain", 3);
        // Nothing but the leader's own record shows this order: no answer, no reading and no Node.
        failing.bootSlowly();
        failing.cloud.freezeReads("order");
        failing.cloud.inject("POST", new XelonFault.ActsAndHangs());
        failing.deploy("order", 2, "3");
        failing.cluster.await(
                "the order is sent",
                () -> assertThat(failing.cloud.requests("POST")).isNotEmpty());
        assertThat(failing.nodes("drain")).filteredOn(DrainMarks::ofDrain).hasSize(1);

        first.kill();
        failing.cluster.simulate("Deployment", "drain", "start-delay");
        Instant killed = failing.cluster.sandbox().plane().writes().stream()
                .filter(write ->
                        write.user().equals("admin") && write.key().name().equals("drain"))
                .toList()
                .getLast()
                .time();

        failing.cluster.await(
                "the drain is finished",
                () -> assertThat(failing.nodes("drain"))
                        .singleElement()
                        .matches(node -> !node.cordoned() && !DrainMarks.ofDrain(node)));
        failing.cluster.awaitReadyPods("default", "app=drain", 4);
        assertThat(failing.cloud.requests("DELETE")).hasSize(1);
        assertThat(failing.cloud.requests("POST")).hasSize(1);

        failing.cloud.recover();
        failing.finishBooting();
        failing.cluster.awaitReadyPods("default", "app=order", 2);
        assertThat(failing.cloud.requests("POST")).hasSize(1);
        // How soon the first write follows depends on the machine's load, so only the Lease is timed.
        assertThat(Fields.time(failing.lease().at("/spec/acquireTime")))
                .as("the takeover")
                .isBetween(killed, killed.plusSeconds(20));
    }

    private static void aLeaderThatCannotRenewStartsNoWriteAfterTheDeadlineAndExits() {
        failing.awaitLeader(second);
        ControllerProcess third = failing.launch().awaitReady();
        List<ApiProxy.Call> writes = new CopyOnWriteArrayList<>();
        failing.proxy.onAnswer((call, _) -> {
            if (call.write()) {
                writes.add(call);
            }
        });
        failing.cluster.await("a renewal", () -> assertThat(writes).anyMatch(ApiProxy.Call::lease));
        failing.proxy.refuse(500, call -> call.write() && call.lease());
        failing.cluster.await(
                "a refused renewal",
                () -> assertThat(failing.proxy.injected(500)).isPositive());
        Instant deadline = writes.stream()
                .filter(ApiProxy.Call::lease)
                .toList()
                .getLast()
                .time()
                .plus(RENEW_DEADLINE);

        Uninterruptibles.sleepUninterruptibly(Duration.between(Instant.now(), deadline));
        failing.deploy("order", 3, "3");
        assertThat(second.process().awaitExit(Duration.ofSeconds(60))).isEqualTo(1);
        assertThat(second.log()).contains("lost Lease");
        // On its way out, a leader would at least delete its status ConfigMap.
        assertThat(writes).noneMatch(write -> write.time().isAfter(deadline));

        failing.proxy.heal();
        ControllerProcess restarted = failing.launchBehindProxy();
        failing.awaitLeader(third);
        failing.cluster.awaitReadyPods("default", "app=order", 3);
        third.stop();
        failing.awaitLeader(restarted);
        assertThat(failing.cloud.requests("POST"))
                .as("one order for each of the two pods")
                .hasSize(2);
        restarted.kill();
    }

    /** The first evicted pod's replacement does not start, so the budget holds the drain half way. */
    private static void startFailing() {
        failing =
                new Site(new SandboxOptions().withAuditLog().withoutCrds().withoutResourceMetrics(), "--scalers=nodes");
        failing.addPool("drain", 2);
        failing.addPool("order", 1);
        failing.deploy("drain", 4, "400m");
        failing.deploy("order", 1, "3");
        failing.cluster.apply("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {namespace: default, name: drain}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app: drain}}}
                """);
        failing.cluster.awaitReadyPods("default", "app=drain", 4);
        failing.cluster.simulate("Deployment", "drain", "start-delay=1h");
        first = failing.launch();
        failing.awaitLeader(first.awaitReady());
        second = failing.launchBehindProxy().awaitReady();
    }
}
