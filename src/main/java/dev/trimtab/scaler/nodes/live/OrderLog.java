package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.StoredOrder;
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

    private record Entry(StoredOrder order, boolean accepted) {}

    private final ApiServer api;
    private final Writes writes;
    private final Key key;
    private final Map<String, Entry> byGroup = new TreeMap<>();

    /** By group, the entry that an unanswered order has replaced. Its cool-down still runs if that order comes to nothing. */
    private final Map<String, Entry> replaced = new HashMap<>();

    public OrderLog(ApiServer api, Writes writes, String namespace) {
        this.api = api;
        this.writes = writes;
        this.key = new Key(namespace, CONFIG_MAP);
    }

    /** An order that was never accepted may have been in flight until its leader died, so it counts as just placed. */
    public synchronized List<StoredOrder> read(Instant now) {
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
                    StoredOrder order = entry.order();
                    boolean open = !entry.accepted()
                            && order.placed().plus(LONGEST_CALL).isAfter(now);
                    return open || order.placed().isAfter(now)
                            ? new StoredOrder(order.group(), order.size(), now)
                            : order;
                })
                .toList();
    }

    synchronized WriteResult intend(StoredOrder order) {
        byGroup.values().removeIf(entry -> entry.order().placed().plus(KEPT).isBefore(order.placed()));
        replaced.compute(order.group(), (group, _) -> byGroup.get(group));
        byGroup.put(order.group(), new Entry(order, false));
        return write();
    }

    /** Best effort: if this is not stored, the next leader only waits a little longer than it needs to. */
    synchronized void close(StoredOrder order, ChangeResult result) {
        Entry earlier = replaced.remove(order.group());
        if (!(result instanceof ChangeResult.Unknown)) {
            byGroup.compute(order.group(), (group, _) -> switch (result) {
                case ChangeResult.Done _ -> new Entry(order, true);
                case ChangeResult.Partial partial ->
                    new Entry(new StoredOrder(group, partial.target(), order.placed()), true);
                default -> earlier;
            });
            write();
        }
    }

    /** The orders whose nodes have all come. */
    public synchronized void forgetFulfilled(List<NodeGroup> groups) {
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
            byGroup.put(group, new Entry(new StoredOrder(group, 0, entry.order().placed()), true));
            if (!write().done()) {
                byGroup.put(group, entry);
            }
        }
    }

    private WriteResult write() {
        ArrayNode orders = Json.array();
        byGroup.forEach((group, entry) -> orders.addObject()
                .put("group", group)
                .put("size", entry.order().size())
                .put("placed", entry.order().placed().toString())
                .put("accepted", entry.accepted()));
        return writes.patchOrCreate(
                Kind.CONFIG_MAP,
                Metadata.configMap(key).addToData("orders", orders.toString()).build());
    }

    private static Entry entry(JsonNode entry) {
        return new Entry(
                new StoredOrder(
                        entry.path("group").asText(), entry.path("size").asInt(), Fields.time(entry.path("placed"))),
                entry.path("accepted").asBoolean());
    }
}
