package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Unreadable;
import dev.trimtab.platform.cluster.decode.Fields;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Holds each namespace to its {@link Limits} for one kind. The oldest objects are kept, so that a new one never pushes out
 * one that works, and every replica keeps the same. For one thread.
 */
final class Allowances {
    private record Charge(Ref object, String node, Instant created, int count, long size) {}

    private static final Comparator<Charge> OLDEST_FIRST = Comparator.comparing(Charge::created)
            .thenComparing(charge -> charge.object().key());

    private final class Account {
        final NavigableSet<Charge> kept = new TreeSet<>(OLDEST_FIRST);
        final NavigableSet<Charge> leftOut = new TreeSet<>(OLDEST_FIRST);
        long count;
        long size;

        void book(Charge charge, int sign) {
            count += (long) sign * charge.count();
            size += sign * charge.size();
        }

        boolean hasRoomFor(long moreCount, long moreSize) {
            return count + moreCount <= limits.count() && size + moreSize <= limits.total();
        }
    }

    private final Kind kind;
    private final Limits limits;
    private final Map<Key, Charge> charges = new HashMap<>();
    private final Map<String, Account> accounts = new HashMap<>();

    Allowances(Kind kind, Limits limits) {
        this.kind = kind;
        this.limits = limits;
    }

    /**
     * Returns the objects that no longer fit, which may include this one. Throws {@link BadInput} if it is too large by
     * itself.
     */
    List<Unreadable> admit(Key key, JsonNode object) {
        release(key);
        long size = limits.sizeCharged(object);
        int count = limits.countCharged(kind, object);
        if (size == 0 && count == 0) {
            return List.of();
        }
        Charge charge = new Charge(
                kind.ref(key, Fields.uid(object)),
                object.at("/spec/nodeName").asText(""),
                Fields.time(object.at("/metadata/creationTimestamp")),
                count,
                size);
        Account account = accounts.computeIfAbsent(key.namespace(), _ -> new Account());
        charges.put(key, charge);
        account.kept.add(charge);
        account.book(charge, 1);
        List<Unreadable> refused = new ArrayList<>(0);
        while (!account.hasRoomFor(0, 0)) {
            Charge youngest = account.kept.removeLast();
            refused.add(new Unreadable(
                    youngest.object(), limits.exceeded(kind, account.count > limits.count()), youngest.node()));
            account.book(youngest, -1);
            account.leftOut.add(youngest);
        }
        return refused;
    }

    void release(Key key) {
        Charge charge = charges.remove(key);
        Account account = accounts.get(key.namespace());
        if (charge != null && account != null) {
            if (account.kept.remove(charge)) {
                account.book(charge, -1);
            }
            account.leftOut.remove(charge);
            if (account.kept.isEmpty() && account.leftOut.isEmpty()) {
                accounts.remove(key.namespace());
            }
        }
    }

    /** The objects that were left out in the namespaces where the oldest of them would fit now. */
    List<Key> worthAnotherLook() {
        return accounts.values().stream()
                .filter(account -> !account.leftOut.isEmpty()
                        && account.hasRoomFor(
                                account.leftOut.first().count(),
                                account.leftOut.first().size()))
                .flatMap(account -> account.leftOut.stream())
                .map(charge -> charge.object().key())
                .toList();
    }
}
