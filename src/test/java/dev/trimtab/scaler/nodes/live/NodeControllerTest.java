package dev.trimtab.scaler.nodes.live;

import static dev.trimtab.testing.MockApiServer.json;
import static dev.trimtab.testing.MockApiServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.context.CoreConfig;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.incumbent.Incumbents;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.nodes.NodeController;
import dev.trimtab.scaler.nodes.World;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import dev.trimtab.scaler.nodes.health.HealthReason;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.scaleup.Priorities;
import dev.trimtab.testing.MockApiServer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The live path on a mock API server that has five nodes, all of one group, and takes every write. */
class NodeControllerTest {
    private static final String PENDING = """
            {metadata: {namespace: default, name: big, uid: big}, spec: {containers: [{name: main, resources: {requests: {cpu: 3}}}]},
             status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}""";

    private final MockApiServer server = new MockApiServer();
    private final Cluster cluster = new Cluster(server.api());
    private final List<String> providerCalls = new CopyOnWriteArrayList<>();
    private final AtomicInteger readings = new AtomicInteger();
    private final CountDownLatch end = new CountDownLatch(1);
    private final List<Runnable> cleanUps = new ArrayList<>();

    private Journal journal = new Journal(Set.of());
    private volatile boolean podsListed = true;
    private volatile boolean ordersStored = true;
    private volatile boolean providerHangs;
    private volatile String storedOrders = "[]";
    private volatile List<String> pods = IntStream.rangeClosed(1, 5)
            .mapToObj(n ->
                    "{metadata: {namespace: default, name: p%1$s, uid: p%1$s}, spec: {nodeName: n%1$s, containers: [{name: main, resources: {requests: {cpu: 2800m}}}]}}"
                            .formatted(n))
            .toList();

    @AfterEach
    void stop() {
        end.countDown();
        cleanUps.forEach(Runnable::run);
        cluster.close();
        server.close();
    }

    @Test
    void nothingIsTouchedWhileThePodsHaveNotBeenListed() {
        podsListed = false;
        start();
        await().until(() -> readings.get() >= 3 && said("The node scaler waits"));
        assertThat(journal.latest())
                .noneMatch(decision -> decision.subject().kind().equals("Node"));

        podsListed = true;
        await().atMost(Duration.ofMinutes(1))
                .until(() -> said("Node n5 unremovable: cpu requested (70% of allocatable)"));

        assertThat(writes()).noneMatch(path -> path.contains("/nodes"));
        assertThat(providerCalls).isEmpty();
    }

    @Test
    void anOrderThatCannotBeStoredWaitsForTheApiServerAndCostsItsGroupNoBackOff() {
        ordersStored = false;
        addPendingPod();
        start();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> journal.after(0).stream()
                        .anyMatch(entry -> entry.decision()
                                .message()
                                .contains("could not be stored in ConfigMap trimtab-orders")));
        assertThat(providerCalls).isEmpty();

        ordersStored = true;
        await().atMost(Duration.ofMinutes(1)).until(() -> providerCalls.contains("grow 1"));
        assertThat(journal.after(0)).noneMatch(entry -> entry.decision().reason() == HealthReason.BACKOFF);
    }

    @Test
    void anOrderThatTheLastLeaderStoredIsWaitedFor() {
        server.answer(this::answer);
        Writes lastLeaders = new Writes(server.api(), Authority.ALWAYS, new RateLimit(50, 100));
        new OrderLog(server.api(), lastLeaders, "kube-system")
                .intend(new StoredOrder("pool", 6, Instant.now().minusSeconds(300)));
        storedOrders = server.calls().getLast().body().at("/data/orders").asText();
        addPendingPod();
        start();

        await().atMost(Duration.ofMinutes(1)).until(() -> said("waits for a node that is on order"));

        assertThat(providerCalls).isEmpty();
    }

    @Test
    void passesGoOnWhileTheProviderHangsAndOrderNothingTwice() {
        providerHangs = true;
        addPendingPod();
        start();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> said("waits for a node that is on order") && !providerCalls.isEmpty());
        Instant seen = Instant.now();

        await().until(() ->
                journal.latest().stream().anyMatch(decision -> decision.time().isAfter(seen.plusMillis(300))));

        assertThat(providerCalls).containsExactly("grow 1");
    }

    @Test
    void anObserverShowsEveryNodeThatItWouldRemoveAndChangesNothing() {
        journal = new Journal(Set.of(Scaler.values()));
        pods = List.of(PENDING.replace("cpu: 3", "cpu: 1"));
        start();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> readings.get() >= 3
                        && journal.latest().stream()
                                        .filter(decision -> decision.message().startsWith("Would remove empty node"))
                                        .count()
                                == 4);

        assertThat(writes()).isEmpty();
        assertThat(providerCalls).isEmpty();
    }

    @Test
    void prioritiesAreFoundWhereClusterAutoscalerWasInstalled() {
        addPendingPod();
        start("--expander=priority");

        await().atMost(Duration.ofMinutes(1)).until(() -> said("Every node group has a priority"));
    }

    private void addPendingPod() {
        pods = Stream.concat(pods.stream(), Stream.of(PENDING)).toList();
    }

    private void start(String... flags) {
        server.answer(this::answer);
        InstantSource clock = InstantSource.system();
        MeterRegistry metrics = new SimpleMeterRegistry();
        Pipelines pipelines = new Pipelines(journal, metrics, clock);
        NodesLiveConfig config = new NodesLiveConfig(
                World.config(Stream.concat(Stream.of("--scan-interval=100ms", World.IMPATIENT), Stream.of(flags))
                        .toArray(String[]::new)),
                "status",
                false,
                true);
        Writes writes = new Writes(
                cluster.api(),
                journal.observing(Scaler.NODES) ? Authority.OBSERVER : Authority.ALWAYS,
                new RateLimit(50, 100));
        Coordination coordination =
                new Coordination(new Disruptions(cluster.view(), 50), Brakes.RELEASED, new Outcomes(_ -> {}));
        Incumbents incumbents =
                new Incumbents(cluster, new Incumbents.Config(Set.of(), Set.of(), "default", ""), clock);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        var _ = timer.scheduleWithFixedDelay(incumbents::refresh, 0, 50, TimeUnit.MILLISECONDS);
        cleanUps.add(timer::shutdownNow);
        CoreConfig core = new CoreConfig(
                "kube-system",
                Set.of(Scaler.NODES),
                false,
                Set.of(),
                null,
                null,
                null,
                Duration.ZERO,
                50,
                100,
                50,
                false,
                false);
        NodeController controller = new NodeController(
                new ScalerContext(
                        core,
                        "leader_1",
                        false,
                        null,
                        metrics,
                        null,
                        cluster,
                        null,
                        writes,
                        journal,
                        pipelines,
                        coordination,
                        null,
                        null,
                        null,
                        () -> incumbents,
                        null,
                        clock),
                config,
                _ -> new Provider());
        controller.lead();
        cleanUps.addAll(List.of(pipelines::close, controller::stop));
    }

    private MockResponse answer(MockApiServer.Call call) {
        String path = call.path();
        if (!call.method().equals("GET")) {
            return ordersStored || !path.endsWith(OrderLog.CONFIG_MAP)
                    ? json(call.body())
                    : status(429, "too many requests");
        }
        if (path.endsWith(OrderLog.CONFIG_MAP)) {
            return json(Json.object().set("data", Json.object().put("orders", storedOrders)));
        }
        if (path.contains("watch=true")) {
            return json("");
        }
        if (path.startsWith("/api/v1/configmaps") && path.contains(Priorities.CONFIG_MAP)) {
            return list(List.of("{metadata: {namespace: autoscaler, name: " + Priorities.CONFIG_MAP
                    + "}, data: {priorities: '10: [pool]'}}"));
        }
        if (path.startsWith("/api/v1/pods")) {
            return podsListed ? list(pods) : status(504, "the list takes too long");
        }
        return list(IntStream.rangeClosed(1, path.startsWith("/api/v1/nodes") ? 5 : 0)
                .mapToObj(n ->
                        "{metadata: {name: n%1$s, uid: n%1$s}, status: {capacity: {cpu: 4, pods: 9}, conditions: [{type: Ready, status: 'True'}]}}"
                                .formatted(n))
                .toList());
    }

    private static MockResponse list(List<String> items) {
        return json(Json.documents("{metadata: {resourceVersion: '1'}, items: " + items + "}")
                .getFirst());
    }

    private boolean said(String words) {
        return journal.latest().stream().anyMatch(decision -> decision.message().contains(words));
    }

    private List<String> writes() {
        return server.calls().stream()
                .filter(call -> !call.method().equals("GET"))
                .map(MockApiServer.Call::path)
                .toList();
    }

    private final class Provider implements CloudProvider {
        @Override
        public List<NodeGroup> refresh(List<Node> nodes) {
            if (readings.incrementAndGet() > 1) {
                hangIfTold();
            }
            Map<String, Instance> members = nodes.stream()
                    .collect(Collectors.toMap(Node::name, node -> Instance.of(node.name(), Instance.State.RUNNING)));
            return List.of(NodeGroup.of("pool", 1, 9, 5).withInstances(List.copyOf(members.values()), members));
        }

        @Override
        public ChangeResult grow(NodeGroup group, int by) {
            providerCalls.add("grow " + by);
            hangIfTold();
            return new ChangeResult.Done();
        }

        @Override
        public Map<Instance, ChangeResult> delete(NodeGroup group, List<Instance> instances) {
            providerCalls.add("delete " + instances);
            return Map.of();
        }

        @Override
        public ChangeResult lowerTarget(NodeGroup group, int by) {
            providerCalls.add("lower " + by);
            return new ChangeResult.Done();
        }

        @Override
        public void close() {}

        private void hangIfTold() {
            if (providerHangs) {
                Uninterruptibles.awaitUninterruptibly(end);
            }
        }
    }
}
