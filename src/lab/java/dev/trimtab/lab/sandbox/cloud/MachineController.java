package dev.trimtab.lab.sandbox.cloud;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.kubelet.Machines;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;

/**
 * Turns replicas into Machines, and those into Nodes. On a decrease it removes marked Machines first, and otherwise the
 * oldest, which is the choice that a careless autoscaler would regret most.
 *
 * <p>The Machines of a group annotated {@code sandbox.trimtab.dev/boot=never} stay pending, and with {@code fail} fail.
 */
final class MachineController implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(MachineController.class);
    private static final String BOOT = "sandbox.trimtab.dev/boot";
    private static final Duration TICK = Duration.ofMillis(100);

    private final Cluster cluster;
    private final Kube kube;
    private final ClusterApiKinds kinds;
    private final Machines nodes;
    private final Duration bootTime;
    private final AtomicBoolean due = new AtomicBoolean(true);
    private final Map<Key, Instant> booting = new HashMap<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("machine-controller").factory());
    private int made;

    MachineController(Cluster cluster, ClusterApiKinds kinds, Machines nodes, Duration bootTime) {
        this.cluster = cluster;
        this.kube = new Kube(cluster.api());
        this.kinds = kinds;
        this.nodes = nodes;
        this.bootTime = bootTime;
    }

    void start() {
        for (Kind kind : List.of(kinds.deployment(), kinds.set(), kinds.pool(), kinds.machine())) {
            cluster.watch(Query.all(kind), Fields::resourceVersion).listen(_ -> due.set(true));
        }
        var _ = thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void tick() {
        if (!due.getAndSet(false)) {
            return;
        }
        try {
            kube.list(kinds.deployment().kind(), "").forEach(this::tendDeployment);
            for (Kind kind : List.of(kinds.set(), kinds.pool())) {
                List<JsonNode> groups = kube.list(kind.kind(), "");
                // Machines are read second, so that a mark is never missed for a decrease that is seen.
                List<JsonNode> machines =
                        groups.isEmpty() ? List.of() : kube.list(kinds.machine().kind(), "");
                groups.forEach(group -> tend(
                        kind,
                        group,
                        machines.stream()
                                .filter(machine -> machine.at("/metadata/ownerReferences/0/uid")
                                        .asText()
                                        .equals(Fields.uid(group)))
                                .toList()));
            }
        } catch (RuntimeException e) {
            LOG.debugf("Will retry: %s", e);
            due.set(true);
        }
    }

    private void tendDeployment(JsonNode deployment) {
        Key key = Fields.key(deployment);
        Key setKey = new Key(key.namespace(), key.name() + "-1");
        ObjectNode set = child(kinds.set(), setKey, kinds.deployment(), deployment);
        Fields.annotations(deployment).forEach(set.withObject("/metadata/annotations")::put);
        set.set("spec", deployment.path("spec"));
        report(
                kinds.deployment(),
                deployment,
                kube.apply(set).at("/status/replicas").asInt());
    }

    private void tend(Kind kind, JsonNode group, List<JsonNode> machines) {
        int replicas = group.at("/spec/replicas").asInt();
        List<JsonNode> firstToGo = machines.stream()
                .sorted(Comparator.comparing((JsonNode machine) ->
                                !Fields.annotations(machine).containsKey(ClusterApiKinds.GROUP + "/delete-machine"))
                        .thenComparing(Fields::key))
                .toList();
        int surplus = Math.max(0, machines.size() - replicas);
        List<JsonNode> staying = firstToGo.subList(surplus, firstToGo.size());
        if (kind.equals(kinds.pool())) {
            listInstances(group, staying);
        }
        firstToGo.subList(0, surplus).forEach(this::remove);
        IntStream.range(machines.size(), replicas).forEach(_ -> create(kind, group));
        staying.stream().filter(machine -> !machine.has("status")).forEach(machine -> boot(group, machine));

        report(kind, group, staying.size());
    }

    private void create(Kind kind, JsonNode group) {
        Key owner = Fields.key(group);
        ObjectNode machine = child(
                kinds.machine(), new Key(owner.namespace(), "%s-%03d".formatted(owner.name(), ++made)), kind, group);
        Fields.map(group.at("/spec/template/metadata/labels")).forEach(machine.withObject("/metadata/labels")::put);
        kube.apply(machine);
    }

    private void boot(JsonNode group, JsonNode machine) {
        Key key = Fields.key(machine);
        String behaviour = Fields.annotations(group).getOrDefault(BOOT, "");
        if (behaviour.equals("never") || Instant.now().isBefore(booting.computeIfAbsent(key, _ -> bootEnd()))) {
            return;
        }
        booting.remove(key);
        ObjectNode patch = Json.object();
        if (behaviour.equals("fail")) {
            patch.withObject(kinds.version().equals("v1beta1") ? "/status" : "/status/deprecated/v1beta1")
                    .put("failureMessage", "the sandbox has no capacity left");
        } else {
            SandboxMachine node = node(group, key);
            // As in a real cloud, the Machine has its id before the kubelet registers.
            patch.putObject("spec").put("providerID", node.providerId());
            kube.patch(kinds.machine().kind(), key.toString(), patch.toString());
            nodes.add(node);
            patch.withObject("/status/nodeRef").put("name", key.name());
        }
        kube.patch(kinds.machine().kind(), key.toString(), patch.toString());
    }

    private Instant bootEnd() {
        var _ = thread.schedule(() -> due.set(true), bootTime.plus(TICK).toMillis(), TimeUnit.MILLISECONDS);
        return Instant.now().plus(bootTime);
    }

    private SandboxMachine node(JsonNode group, Key machine) {
        JsonNode template = group.at("/spec/template");
        Key infrastructure = new Key(
                machine.namespace(), template.at("/spec/infrastructureRef/name").asText("none"));
        return SandboxMachine.named(machine.name())
                .withProviderId("sandbox://" + machine)
                .withLabels(Fields.map(template.at("/metadata/labels")))
                .withCapacity(Fields.resources(kube.get(kinds.infrastructure().kind(), infrastructure.toString())
                        .at("/status/capacity")));
    }

    private void remove(JsonNode machine) {
        Key key = Fields.key(machine);
        booting.remove(key);
        nodes.remove(key.name());
        kube.delete(kinds.machine().kind(), key.toString());
    }

    private void listInstances(JsonNode pool, List<JsonNode> machines) {
        List<String> ids = machines.stream()
                .map(machine -> Fields.text(machine.at("/spec/providerID")))
                .filter(id -> !id.isEmpty())
                .sorted()
                .toList();
        if (!ids.equals(Fields.texts(pool.at("/spec/providerIDList")))) {
            kube.patch(
                    kinds.pool().kind(),
                    Fields.key(pool).toString(),
                    "{spec: {providerIDList: " + Json.tree(ids) + "}}");
        }
    }

    private void report(Kind kind, JsonNode group, int replicas) {
        if (group.at("/status/replicas").asInt(-1) != replicas) {
            kube.patchStatus(kind.kind(), Fields.key(group).toString(), "{status: {replicas: " + replicas + "}}");
        }
    }

    private static ObjectNode child(Kind kind, Key key, Kind ownerKind, JsonNode owner) {
        ObjectNode child = kind.blank(key);
        child.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", ownerKind.apiVersion())
                .put("kind", ownerKind.kind())
                .put("name", Fields.key(owner).name())
                .put("uid", Fields.uid(owner))
                .put("controller", true);
        return child;
    }
}
