package dev.trimtab.nodes.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.group.NodeGroup;
import dev.trimtab.nodes.health.Order;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** Each group's latest order, stored before the provider is called, so that no later leader places it again. */
public final class OrderLog {
    public static final String CONFIG_MAP = "trimtab-orders";

    private static final Logger LOG = Logger.getLogger(OrderLog.class);

    /** No call to a provider lasts this long. */
    private static final Duration LONGEST_CALL = Duration.ofMinutes(30);

    private static final Duration KEPT = Duration.ofDays(1);

    private record Entry(Order order, boolean accepted) {}

    private final ApiServer api;
    private final Writes writes;
    private final Key key;
    private final Map<String, Entry> byGroup = new TreeMap<>();

    /** By group, the entry that an unanswered order has replaced. Its cool-down still runs if that order comes to nothing. */
    private final Map<String, Entry> replaced = new HashMap<>();

    OrderLog(ApiServer api, Writes writes, String namespace) {
        this.api = api;
        this.writes = writes;
        this.key = new Key(namespace, CONFIG_MAP);
    }

    /** An order that was never accepted may have been in flight until its leader died, so it counts as just placed. */
    synchronized List<Order> read(Instant now) {
        Reply reply = api.get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("cannot read earlier orders from ConfigMap " + key + ": " + reply.problem());
        }
        try {
            Json.MAPPER
                    .readTree(reply.body().at("/data/orders").asText(""))
                    .valueStream()
                    .map(OrderLog::entry)
                    .forEach(entry -> byGroup.put(entry.order().group(), entry));
        } catch (JsonProcessingException | DateTimeException e) {
            LOG.warnf("ConfigMap %s is garbled, and will be replaced: %s", key, e.getMessage());
        }
        return byGroup.values().stream()
                .map(entry -> {
                    Order order = entry.order();
                    boolean open = !entry.accepted()
                            && order.placed().plus(LONGEST_CALL).isAfter(now);
                    return open || order.placed().isAfter(now) ? new Order(order.group(), order.size(), now) : order;
                })
                .toList();
    }

    synchronized Outcome intend(Order order) {
        byGroup.values().removeIf(entry -> entry.order().placed().plus(KEPT).isBefore(order.placed()));
        replaced.compute(order.group(), (group, _) -> byGroup.get(group));
        byGroup.put(order.group(), new Entry(order, false));
        return write();
    }

    /** Best effort: if this is not stored, the next leader only waits a little longer than it needs to. */
    synchronized void close(Order order, ChangeResult result) {
        Entry earlier = replaced.remove(order.group());
        if (!(result instanceof ChangeResult.Unknown)) {
            byGroup.compute(order.group(), (group, _) -> switch (result) {
                case ChangeResult.Done _ -> new Entry(order, true);
                case ChangeResult.Partial partial ->
                    new Entry(new Order(group, partial.target(), order.placed()), true);
                default -> earlier;
            });
            write();
        }
    }

    /** The orders whose nodes have all come. */
    synchronized void forgetFulfilled(List<NodeGroup> groups) {
        for (NodeGroup group : groups) {
            Entry entry = byGroup.get(group.id());
            if (entry != null
                    && group.problem() == null
                    && group.members().size() >= entry.order().size()) {
                forget(group.id());
            }
        }
    }

    /**
     * Once an order has been fulfilled or its group shrinks, a smaller target no longer means that it is on its way. Its
     * time stays, for the cool-down.
     */
    synchronized void forget(String group) {
        Entry entry = byGroup.get(group);
        if (entry != null && entry.order().size() > 0) {
            byGroup.put(group, new Entry(new Order(group, 0, entry.order().placed()), true));
            if (!write().done()) {
                byGroup.put(group, entry);
            }
        }
    }

    private Outcome write() {
        ArrayNode orders = Json.array();
        byGroup.forEach((group, entry) -> orders.addObject()
                .put("group", group)
                .put("size", entry.order().size())
                .put("placed", entry.order().placed().toString())
                .put("accepted", entry.accepted()));
        ObjectNode configMap = Kind.CONFIG_MAP.blank(key);
        configMap.putObject("data").put("orders", orders.toString());
        return writes.patchOrCreate(Kind.CONFIG_MAP, configMap);
    }

    private static Entry entry(JsonNode entry) {
        return new Entry(
                new Order(entry.path("group").asText(), entry.path("size").asInt(), Fields.time(entry.path("placed"))),
                entry.path("accepted").asBoolean());
    }
}
