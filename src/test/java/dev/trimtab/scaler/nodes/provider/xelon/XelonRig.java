package dev.trimtab.scaler.nodes.provider.xelon;

import static org.awaitility.Awaitility.await;

import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import dev.trimtab.scaler.nodes.provider.TestFleet;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/** Xelon's stand-in with pools {@code a} and {@code b} of three nodes. */
final class XelonRig implements AutoCloseable {
    static final XelonTiming TIMING = new XelonTiming(
            Duration.ofSeconds(60),
            Duration.ofMillis(5),
            Duration.ofMillis(20),
            Duration.ofMinutes(5),
            Duration.ofMinutes(30));

    final TestFleet machines = new TestFleet("xelon");
    final VirtualMachines fleet = machines.fleet().addPool("a", 3, "2", "4Gi").addPool("b", 3, "2", "4Gi");

    final XelonCloud cloud;

    volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    volatile Authority authority = Authority.ALWAYS;

    private final List<CloudProvider> started = new ArrayList<>();

    XelonRig(Vertx vertx) {
        cloud = new XelonCloud(vertx, fleet);
    }

    /** Starts a provider with bounds of 2 to 5. */
    CloudProvider start(XelonTiming timing) {

        CloudProvider provider = XelonProvider.start(
                XelonAccount.read(null, cloud.environment()),
                PoolBounds.parse(List.of("2:5:a", "2:5:b")),
                () -> authority.refusal(),
                timing,
                () -> now);
        started.add(provider);
        return provider;
    }

    NodeGroup group(CloudProvider provider, String id) {
        return provider.refresh(machines.nodes()).stream()
                .filter(group -> group.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    NodeGroup readable(CloudProvider provider, String id) {
        return awaitGroup(provider, id, group -> group.problem() == null);
    }

    NodeGroup awaitGroup(CloudProvider provider, String id, Predicate<NodeGroup> wanted) {
        return soon().until(() -> group(provider, id), wanted);
    }

    /** Returns once a read that began after this call has been taken in. */
    void awaitReads(String id) {
        int before = cloud.requests("GET /pools/" + id).size();
        soon().until(() -> cloud.requests("GET /pools/" + id).size() >= before + 3);
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    @Override
    public void close() {
        started.forEach(CloudProvider::close);
        cloud.close();
        machines.close();
    }
}
