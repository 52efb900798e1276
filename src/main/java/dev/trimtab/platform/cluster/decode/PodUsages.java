package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Table;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the items of one reply of the metrics API. That is every pod at each poll, so no tree is built, and the names
 * and times that pods have in common are kept once.
 */
public final class PodUsages {
    /** One item, as it is spelled. */
    private static final class Item {
        String namespace = "";
        String name = "";
        String timestamp = "";
        String window = "0";
        final List<Reading> containers = new ArrayList<>(2);
    }

    private static final class Reading {
        String name = "";

        @Nullable
        String cpu;

        @Nullable
        String memory;
    }

    private interface Member {
        void read(String field) throws IOException;
    }

    private final Table<Pod> pods;
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, Instant> timestamps = new HashMap<>();
    private final Map<String, Duration> windows = new HashMap<>();

    public PodUsages(Table<Pod> pods) {
        this.pods = pods;
    }

    /** Reads the object at the parser's token to its end. A sample that cannot be read counts as missing, never as zero. */
    public Optional<PodUsage> read(JsonParser parser) throws IOException {
        Item item = item(parser);
        try {
            return Optional.of(usage(item));
        } catch (IllegalArgumentException | DateTimeException _) {
            return Optional.empty();
        }
    }

    private PodUsage usage(Item item) {
        Key key = new Key(item.namespace, item.name);
        List<PodUsage.ContainerUsage> containers = new ArrayList<>(item.containers.size());
        for (Reading reading : item.containers) {
            containers.add(new PodUsage.ContainerUsage(
                    names.computeIfAbsent(reading.name, Function.identity()),
                    amount(reading.cpu, Quantity::milli),
                    amount(reading.memory, Quantity::units)));
        }
        return new PodUsage(
                pods.get(key).map(Pod::key).orElse(key),
                timestamps.computeIfAbsent(item.timestamp, Instant::parse),
                windows.computeIfAbsent(item.window, Durations::parse),
                List.copyOf(containers));
    }

    private static Item item(JsonParser parser) throws IOException {
        Item item = new Item();
        members(parser, field -> {
            switch (field) {
                case "metadata" ->
                    members(parser, part -> {
                        switch (part) {
                            case "namespace" -> item.namespace = parser.getValueAsString("");
                            case "name" -> item.name = parser.getValueAsString("");
                            default -> {}
                        }
                    });
                case "timestamp" -> item.timestamp = parser.getValueAsString("");
                case "window" -> item.window = parser.getValueAsString("0");
                case "containers" -> {
                    if (parser.isExpectedStartArrayToken()) {
                        while (parser.nextToken() != JsonToken.END_ARRAY) {
                            item.containers.add(reading(parser));
                        }
                    }
                }
                default -> {}
            }
        });
        return item;
    }

    private static Reading reading(JsonParser parser) throws IOException {
        Reading reading = new Reading();
        members(parser, field -> {
            switch (field) {
                case "name" -> reading.name = parser.getValueAsString("");
                case "usage" ->
                    members(parser, resource -> {
                        switch (resource) {
                            case Resources.CPU -> reading.cpu = parser.getValueAsString();
                            case Resources.MEMORY -> reading.memory = parser.getValueAsString();
                            default -> {}
                        }
                    });
                default -> {}
            }
        });
        return reading;
    }

    /** Stops at each value of an object, and passes over whatever is not read. A value that is no object has none. */
    private static void members(JsonParser parser, Member member) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                member.read(field);
                parser.skipChildren();
            }
        }
        parser.skipChildren();
    }

    private static long amount(@Nullable String text, ToLongFunction<Quantity> unit) {
        return text == null
                ? PodUsage.ContainerUsage.ABSENT
                : Math.max(PodUsage.ContainerUsage.ABSENT, unit.applyAsLong(Quantity.parse(text)));
    }
}
