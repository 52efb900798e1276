package dev.trimtab.scaler.nodes.provider.externalgrpc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.ExpectedSizes;
import dev.trimtab.scaler.nodes.provider.Members;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.GroupRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.NodeRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.Nothing;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.OptionsReply;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.OptionsRequest;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.WireGroup;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads one group at a time. What seldom changes is asked for seldom. */
final class GrpcGroupReader {
    private static final Logger LOG = Logger.getLogger(GrpcGroupReader.class);
    private static final Duration KEEP = Duration.ofMinutes(1);
    private static final Duration KEEP_MEMBERSHIP = Duration.ofMinutes(10);

    private record Membership(String node, String providerId, String group) {}

    private final GrpcConnection connection;
    private final GroupOptions defaults;
    private final ExpectedSizes expected;
    private final GrpcPrices prices;
    private final Cache<String, Optional<Node>> templates =
            CacheBuilder.newBuilder().expireAfterWrite(KEEP).build();
    private final Cache<String, GroupOptions> options =
            CacheBuilder.newBuilder().expireAfterWrite(KEEP).build();
    private final Cache<Membership, Boolean> confirmed =
            CacheBuilder.newBuilder().expireAfterWrite(KEEP_MEMBERSHIP).build();
    private @Nullable String gpuLabel;

    GrpcGroupReader(GrpcConnection connection, GroupOptions defaults, ExpectedSizes expected, GrpcPrices prices) {
        this.prices = prices;
        this.connection = connection;
        this.defaults = defaults;
        this.expected = expected;
    }

    /** Throws {@link StatusRuntimeException}, or {@link IllegalArgumentException} for an answer that makes no sense. */
    NodeGroup read(WireGroup listed, List<Node> nodes) {
        String id = listed.getId();
        if (listed.getMinSize() < 0 || listed.getMaxSize() < listed.getMinSize()) {
            throw new BadInput("its bounds are " + listed.getMinSize() + " to " + listed.getMaxSize());
        }
        int target = target(id);
        Map<String, Instance> instances = instances(id);
        Map<String, Instance> matched = Members.byProviderId(nodes, instances);
        Map<String, Instance> members = new HashMap<>();
        for (Node node : nodes) {
            Instance instance = matched.get(node.name());
            if (instance != null && (instance.state() == Instance.State.DELETING || belongs(node, id))) {
                members.put(node.name(), instance);
            } else if (instance != null) {
                // It has a Node, so it must not be taken for a machine that never registered.
                instances.put(instance.id(), Instance.of(instance.id(), Instance.State.UNKNOWN));
            }
        }
        Optional<Node> template = templates.asMap().computeIfAbsent(id, this::template);
        return NodeGroup.of(id, listed.getMinSize(), listed.getMaxSize(), target)
                .withInstances(List.copyOf(instances.values()), members)
                .withGpuLabel(gpuLabel())
                .withOptions(options.asMap().computeIfAbsent(id, this::options))
                .withPrices(prices.of(
                        id,
                        Stream.concat(
                                nodes.stream().filter(node -> members.containsKey(node.name())), template.stream())))
                .withTemplate(template.orElse(null));
    }

    int target(String id) {
        int reported = connection.call().nodeGroupTargetSize(request(id)).getTargetSize();
        if (reported < 0) {
            throw new BadInput("its target size is " + reported);
        }
        return expected.target(id, reported);
    }

    Map<String, Instance> instances(String id) {
        Map<String, Instance> instances = new LinkedHashMap<>();
        for (var listed : connection.call().nodeGroupNodes(request(id)).getInstancesList()) {
            Instance instance = expected.seen(id, Wire.instance(listed));
            // A machine that has no id yet is an order like any other, and the target counts it.
            if (!instance.id().isEmpty() && instances.put(instance.id(), instance) != null) {
                throw new BadInput("it lists one instance twice");
            }
        }
        return instances;
    }

    private boolean belongs(Node node, String group) {
        Membership membership = new Membership(node.uid(), node.providerId(), group);
        if (confirmed.getIfPresent(membership) != null) {
            return true;
        }
        try {
            NodeRequest request =
                    NodeRequest.newBuilder().setNode(Wire.node(node)).build();
            boolean belongs = connection
                    .call()
                    .nodeGroupForNode(request)
                    .getGroup()
                    .getId()
                    .equals(group);
            if (belongs) {
                confirmed.put(membership, true);
            }
            return belongs;
        } catch (StatusRuntimeException e) {
            if (GrpcConnection.unanswered(e)) {
                throw e;
            }
            LOG.debugf("The group of node %s is unknown: %s", node.name(), connection.describe(e));
            return false;
        }
    }

    private String gpuLabel() {
        if (gpuLabel == null) {
            gpuLabel = ifImplemented(() -> connection
                            .call()
                            .gPULabel(Nothing.getDefaultInstance())
                            .getLabel())
                    .orElse("");
        }
        return gpuLabel;
    }

    private GroupOptions options(String id) {
        OptionsRequest request = OptionsRequest.newBuilder()
                .setId(id)
                .setDefaults(Wire.options(defaults))
                .build();
        return ifImplemented(() -> connection.call().nodeGroupGetOptions(request))
                .filter(OptionsReply::hasOptions)
                .map(reply -> Wire.options(reply.getOptions()))
                .orElse(GroupOptions.NONE);
    }

    /** A group that has members can do without one. */
    private Optional<Node> template(String id) {
        try {
            return ifImplemented(() -> connection.call().nodeGroupTemplateNodeInfo(request(id)))
                    .map(reply -> Wire.template(id, reply));
        } catch (StatusRuntimeException | IllegalArgumentException e) {
            LOG.warnf(
                    "Group %s has no template: %s",
                    id, e instanceof StatusRuntimeException status ? connection.describe(status) : e.getMessage());
            return Optional.empty();
        }
    }

    /** Servers in use refuse an optional call with UNIMPLEMENTED, or with the UNKNOWN that a plain error in Go becomes. */
    static <T> Optional<T> ifImplemented(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.UNIMPLEMENTED
                    || (e.getStatus().getCode() == Status.Code.UNKNOWN && !GrpcConnection.unanswered(e))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static GroupRequest request(String id) {
        return GroupRequest.newBuilder().setId(id).build();
    }
}
