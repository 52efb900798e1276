package dev.trimtab.scaler.nodes.provider.externalgrpc;

import com.google.common.collect.Maps;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ExpectedSizes;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.Nothing;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireGroup;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** {@code --cloud-provider=externalgrpc}. */
public final class GrpcProvider implements CloudProvider {
    private static final Logger LOG = Logger.getLogger(GrpcProvider.class);

    /** A group whose reads hang is left alone for this long, so that it does not slow every pass. */
    private static final Duration REST = Duration.ofSeconds(30);

    private final GrpcConnection connection;
    private final Authority authority;
    private final InstantSource clock;
    private final ExpectedSizes expected;
    private final GrpcGroupReader reader;
    private final GroupChanges changes;
    private final Map<String, Instant> resting = new HashMap<>();

    private Map<String, NodeGroup> lastRead = Map.of();
    private volatile Map<String, Node> nodesByName = Map.of();

    /**
     * Nothing connects before the first refresh.
     *
     * @param defaults the flags that a group may override
     * @param doubt how long our change counts although the server does not show it
     */
    public GrpcProvider(
            GrpcConfig config, GroupOptions defaults, Duration doubt, Authority authority, InstantSource clock) {
        this.authority = authority;
        this.clock = clock;
        connection = new GrpcConnection(config);
        expected = new ExpectedSizes(doubt, clock);
        reader = new GrpcGroupReader(connection, defaults, expected, new GrpcPrices(connection, clock));
        changes = new GroupChanges(connection, reader, expected, authority);
    }

    @Override
    public synchronized List<NodeGroup> refresh(List<Node> nodes) {
        List<WireGroup> listed = list();
        expected.expire();
        resting.values().removeIf(clock.instant()::isAfter);
        nodesByName = Maps.uniqueIndex(nodes, Node::name);
        Map<String, NodeGroup> groups = new LinkedHashMap<>();
        for (WireGroup group : listed) {
            if (!group.getId().isEmpty()) {
                groups.merge(
                        group.getId(),
                        read(group, nodes),
                        (first, _) -> first.withProblem("the server lists it twice"));
            }
        }
        lastRead = groups;
        return List.copyOf(groups.values());
    }

    @Override
    public ChangeResult grow(NodeGroup group, int by) {
        return changes.resize(group, Bounds.positive(by));
    }

    @Override
    public Map<Instance, ChangeResult> delete(NodeGroup group, List<Instance> instances) {
        Map<Instance, Node> nodes = new HashMap<>();
        group.members()
                .forEach((name, instance) ->
                        Optional.ofNullable(nodesByName.get(name)).ifPresent(node -> nodes.put(instance, node)));
        ChangeResult result = changes.delete(group, instances, instance -> {
            Node node = nodes.get(instance);
            return node == null ? Wire.node(instance) : Wire.node(node);
        });
        return Maps.toMap(instances, _ -> result);
    }

    @Override
    public ChangeResult lowerTarget(NodeGroup group, int by) {
        return changes.resize(group, -Bounds.positive(by));
    }

    /** An observer shares the server with the autoscaler that acts, and so must not make it clean up. */
    @Override
    public void close() {
        try (connection) {
            if (authority.refusal().isEmpty()) {
                connection.call().cleanup(Nothing.getDefaultInstance());
            }
        } catch (StatusRuntimeException e) {
            LOG.debugf("No clean-up: %s", connection.describe(e));
        }
    }

    private List<WireGroup> list() {
        try {
            connection.call().refresh(Nothing.getDefaultInstance());
            return connection.call().nodeGroups(Nothing.getDefaultInstance()).getGroupsList();
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.UNAVAILABLE) {
                reconnect();
            }
            throw new Failure(connection.describe(e), e);
        }
    }

    private void reconnect() {
        try {
            connection.reopen();
        } catch (BadInput e) {
            throw new Failure(String.valueOf(e.getMessage()), e);
        }
    }

    private NodeGroup read(WireGroup listed, List<Node> nodes) {
        NodeGroup known = lastRead.getOrDefault(listed.getId(), NodeGroup.of(listed.getId(), 0, 0, 0));
        if (resting.containsKey(listed.getId()) && known.problem() != null) {
            return known;
        }
        try {
            return reader.read(listed, nodes);
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
                resting.put(listed.getId(), clock.instant().plus(REST));
            }
            return known.withProblem(connection.describe(e));
        } catch (IllegalArgumentException e) {
            return known.withProblem("the server's answer makes no sense: " + e.getMessage());
        }
    }
}
