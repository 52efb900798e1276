package dev.trimtab.nodes.provider.xelon;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Patch;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import dev.trimtab.nodes.provider.PoolBounds;
import java.time.Instant;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Keeps open orders in a ConfigMap, a key for each pool, so that a new leader does not send them again. */
public final class OrderBook {
    public static final String NAME = "trimtab-xelon-orders";

    private final ApiServer api;
    private final Writes writes;
    private final Key key;

    public OrderBook(ApiServer api, Writes writes, String namespace) {
        this.api = api;
        this.writes = writes;
        this.key = new Key(namespace, NAME);
    }

    /** Why we may change nothing now, in the book or at Xelon. */
    Optional<String> refusal() {
        return writes.refusal();
    }

    /** Deadlines are not kept, since another process's clock is not ours: all start again. Throws {@link Failure}. */
    Orders load(String pool, Instant until) {
        Reply reply = api.get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("cannot read ConfigMap " + key + ": " + reply.problem());
        }
        JsonNode text = reply.body().path("data").path(pool);
        if (text.isMissingNode()) {
            return Orders.NONE;
        }
        JsonNode entry;
        try {
            entry = Json.MAPPER.readTree(text.asText());
        } catch (JsonProcessingException _) {
            entry = Json.object();
        }
        int additions = entry.path("additions").asInt(-1);
        if (additions < 0 || additions > PoolBounds.LARGEST) {
            throw new Failure(
                    "key " + pool + " of ConfigMap " + key + " is unreadable; remove it once no order is open");
        }
        return new Orders(
                Set.copyOf(Fields.texts(entry.path("known"))),
                Collections.nCopies(additions, until),
                Fields.texts(entry.path("deletions")).stream()
                        .distinct()
                        .collect(Collectors.toMap(id -> id, _ -> until)));
    }

    /** Pools take turns, because only one of them can create the ConfigMap. */
    synchronized Outcome save(String pool, Orders orders) {
        ObjectNode entry = Json.object().put("additions", orders.additions().size());
        new TreeSet<>(orders.deletions().keySet()).forEach(entry.putArray("deletions")::add);
        new TreeSet<>(orders.known()).forEach(entry.putArray("known")::add);
        ObjectNode book = Kind.CONFIG_MAP.blank(key);
        book.putObject("data").put(pool, orders.isEmpty() ? null : entry.toString());
        return orders.isEmpty()
                ? writes.patch(Kind.CONFIG_MAP, key, Patch.merge(book))
                : writes.patchOrCreate(Kind.CONFIG_MAP, book);
    }
}
