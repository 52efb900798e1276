package dev.trimtab.lab.bench.cluster.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.lab.sandbox.cloud.ClusterApiKinds;
import dev.trimtab.platform.cluster.Kind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cluster's nodes, in MachineDeployments. No Machine comes of a scale-up: the benchmark ends at the provider's door. */
public final class NodeGroups {
    public static final int COUNT = 10;

    private static final ClusterApiKinds KINDS = Testbed.CLUSTER_API;
    private static final String POOL = "node.cluster.x-k8s.io/pool";
    private static final int ROOM_TO_GROW = 500;
    private static final JsonNode CAPACITY =
            Fixtures.yaml("{cpu: '4', memory: 16Gi, pods: '110', ephemeral-storage: 100Gi}");

    /** The pods fill this. So a consolidation is searched for and never found, and the cluster stays the same for everyone. */
    private static final JsonNode ALLOCATABLE =
            Fixtures.yaml("{cpu: 3050m, memory: 15Gi, pods: '110', ephemeral-storage: 100Gi}");

    private final Testbed testbed;
    private final int nodes;

    NodeGroups(Testbed testbed, int nodes) {
        this.testbed = testbed;
        this.nodes = nodes;
    }

    static String nodeName(int number) {
        return "node-" + number;
    }

    /** Whether a request is an order for more nodes, or for fewer. */
    public static boolean resizes(Request request) {
        return request.writes() && request.resource().equals(KINDS.deployment().plural() + "/scale");
    }

    void create() {
        List<Ref> sets = IntStream.range(0, COUNT).mapToObj(this::createGroup).toList();
        Parallel.each(nodes, number -> {
            testbed.create(KINDS.machine(), machine(number, sets.get(number % COUNT)));
            testbed.create(Kind.NODE, node(number));
        });
    }

    /** Takes back every order. */
    public void reset() {
        for (int group = 0; group < COUNT; group++) {
            Population.setReplicas(testbed, KINDS.deployment(), Fixtures.key(groupName(group)), size(group));
        }
    }

    private Ref createGroup(int group) {
        Key key = Fixtures.key(groupName(group));
        ObjectNode template = KINDS.infrastructure().blank(key);
        template.putObject("status").set("capacity", CAPACITY);
        testbed.create(KINDS.infrastructure(), template);
        ObjectNode deployment = scalable(KINDS.deployment(), key, group);
        deployment
                .withObject("/metadata/annotations")
                .put("trimtab.dev/price", "0.2")
                .put("cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size", "1")
                .put(
                        "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size",
                        Integer.toString(size(group) + ROOM_TO_GROW));
        Ref owner = KINDS.deployment().ref(key, testbed.create(KINDS.deployment(), deployment));
        return KINDS.set()
                .ref(key, testbed.create(KINDS.set(), Fixtures.ownedBy(scalable(KINDS.set(), key, group), owner)));
    }

    private ObjectNode scalable(Kind kind, Key key, int group) {
        ObjectNode object = kind.blank(key);
        ObjectNode spec = object.putObject("spec").put("clusterName", "bench").put("replicas", size(group));
        spec.withObject("/selector/matchLabels").put(POOL, key.name());
        spec.withObject("/template/metadata/labels").put(POOL, key.name());
        spec.withObject("/template/spec/infrastructureRef")
                .put("apiVersion", KINDS.infrastructure().apiVersion())
                .put("kind", KINDS.infrastructure().kind())
                .put("name", key.name());
        object.putObject("status").put("replicas", size(group));
        return object;
    }

    private static ObjectNode machine(int number, Ref set) {
        ObjectNode machine = Fixtures.ownedBy(KINDS.machine().blank(Fixtures.key(nodeName(number))), set);
        machine.withObject("/metadata/labels").put(POOL, set.key().name());
        machine.putObject("spec").put("clusterName", "bench").put("providerID", providerId(number));
        machine.putObject("status")
                .put("phase", "Running")
                .putObject("nodeRef")
                .put("kind", "Node")
                .put("name", nodeName(number));
        return machine;
    }

    private static ObjectNode node(int number) {
        ObjectNode node = Kind.NODE.blank(Key.clusterWide(nodeName(number)));
        node.withObject("/metadata/labels")
                .put("kubernetes.io/hostname", nodeName(number))
                .put("kubernetes.io/os", "linux")
                .put("kubernetes.io/arch", "amd64")
                .put("topology.kubernetes.io/zone", "zone-" + number % COUNT % 3)
                .put(POOL, groupName(number % COUNT));
        node.withObject("/metadata/annotations")
                .put("cluster.x-k8s.io/machine", nodeName(number))
                .put("cluster.x-k8s.io/cluster-namespace", Fixtures.NAMESPACE);
        node.putObject("spec").put("providerID", providerId(number));
        ObjectNode status = node.putObject("status");
        status.set("capacity", CAPACITY);
        status.set("allocatable", ALLOCATABLE);
        ArrayNode conditions = status.putArray("conditions");
        Stream.of("MemoryPressure", "DiskPressure", "PIDPressure", "Ready")
                .forEach(type -> conditions.add(Fixtures.condition(type, type.equals("Ready"), Population.longAgo())));
        ArrayNode images = status.putArray("images");
        IntStream.range(0, 20)
                .forEach(image -> images.addObject()
                        .put("sizeBytes", 50_000_000)
                        .putArray("names")
                        .add("registry.example/shop/image-" + image + "@sha256:"
                                + Hashing.sha256().hashInt(image))
                        .add("registry.example/shop/image-" + image + ":1.0"));
        return node;
    }

    private int size(int group) {
        return Math.ceilDiv(nodes - group, COUNT);
    }

    private static String groupName(int group) {
        return "pool-" + group;
    }

    private static String providerId(int number) {
        return "bench://" + nodeName(number);
    }
}
