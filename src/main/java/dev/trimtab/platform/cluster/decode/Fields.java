package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Selector;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Readers for the fields that many kinds share. Equal values come back as one instance. */
public final class Fields {
    private static final Interner<String> TEXTS = Interners.newWeakInterner();
    private static final Interner<Map<String, String>> MAPS = Interners.newWeakInterner();
    private static final Interner<Ref> OWNERS = Interners.newWeakInterner();

    /** Keyed by spelling: equal amounts in other notations must not be merged, since results keep the notation. */
    private static final Map<JsonNode, Resources> RESOURCES = CacheBuilder.newBuilder()
            .maximumWeight(1 << 20)
            .<JsonNode, Resources>weigher((list, _) -> Sizes.weightOf(list))
            .build()
            .asMap();

    /** An object's times are often equal, and come again with each of its changes. */
    private static final Map<String, Instant> TIMES =
            CacheBuilder.newBuilder().maximumSize(1024).<String, Instant>build().asMap();

    private static final List<String> AUTOSCALERS_ANNOTATIONS = List.of(
            "vpa",
            "cluster-autoscaler.kubernetes.io/",
            "trimtab.dev/",
            Pod.DO_NOT_DISRUPT,
            "kubernetes.io/config.",
            "ihpa.ake.",
            "offending_containers",
            "volume.");

    private Fields() {}

    /** Empty where absent. */
    public static String text(JsonNode value) {
        return value.isValueNode() && !value.isNull() ? TEXTS.intern(value.asText()) : "";
    }

    public static List<String> texts(JsonNode array) {
        return list(array, Fields::text);
    }

    public static <T> List<T> list(JsonNode array, Function<JsonNode, T> item) {
        return switch (array.size()) {
            case 0 -> List.of();
            case 1 -> List.of(item.apply(array.elements().next()));
            default -> array.valueStream().map(item).toList();
        };
    }

    public static Map<String, String> map(JsonNode object) {
        return map(object, _ -> true);
    }

    public static Map<String, String> map(JsonNode object, Predicate<String> keep) {
        if (object.isEmpty()) {
            return Map.of();
        }
        Map<String, String> entries = new HashMap<>();
        object.forEachEntry((name, value) -> {
            if (keep.test(name)) {
                entries.put(TEXTS.intern(name), text(value));
            }
        });
        return MAPS.intern(Map.copyOf(entries));
    }

    public static @Nullable Instant timeOrNull(JsonNode value) {
        return value.isTextual() ? TIMES.computeIfAbsent(value.asText(), Instant::parse) : null;
    }

    /** The epoch where absent. */
    public static Instant time(JsonNode value) {
        return Objects.requireNonNullElse(timeOrNull(value), Instant.EPOCH);
    }

    public static Resources resources(JsonNode object) {
        if (object.isEmpty()) {
            return Resources.NONE;
        }
        Resources known = RESOURCES.get(object);
        return known != null
                ? known
                : RESOURCES.computeIfAbsent(
                        object.deepCopy(),
                        list -> new Resources(list.propertyStream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        entry -> Quantity.parse(entry.getValue().asText())))));
    }

    public static Key key(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        return new Key(text(metadata.path("namespace")), metadata.path("name").asText());
    }

    public static String uid(JsonNode object) {
        return object.path("metadata").path("uid").asText();
    }

    public static String resourceVersion(JsonNode object) {
        return object.path("metadata").path("resourceVersion").asText();
    }

    public static Map<String, String> labels(JsonNode object) {
        return map(object.path("metadata").path("labels"));
    }

    /** All but kubectl's copy of the whole object. */
    public static Map<String, String> annotations(JsonNode object) {
        return map(
                object.path("metadata").path("annotations"),
                name -> !name.equals("kubectl.kubernetes.io/last-applied-configuration"));
    }

    /** Whether an annotation of a namespaced object is one that may be kept. */
    static boolean concernsAutoscalers(String annotation) {
        for (String prefix : AUTOSCALERS_ANNOTATIONS) {
            if (annotation.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The owner that is the object's controller. */
    public static @Nullable Ref controller(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        for (JsonNode owner : metadata.path("ownerReferences")) {
            if (owner.path("controller").asBoolean()) {
                Key key = new Key(text(metadata.path("namespace")), text(owner.path("name")));
                return OWNERS.intern(new Ref(
                        text(owner.path("apiVersion")), text(owner.path("kind")), key, text(owner.path("uid"))));
            }
        }
        return null;
    }

    /** A {@code LabelSelector}. An absent one selects nothing, an empty one everything. */
    public static Selector selector(JsonNode selector) {
        return selector.isObject()
                ? Selector.matching(map(selector.path("matchLabels")))
                        .and(expressions(selector.path("matchExpressions"), "key"))
                : Selector.NOTHING;
    }

    public static Selector expressions(JsonNode array, String keyField) {
        return new Selector(list(
                array,
                item -> new Selector.Requirement(
                        text(item.path(keyField)),
                        operator(item.path("operator").asText()),
                        texts(item.path("values")))));
    }

    /** The condition of this type in a status, if it has one with a time that can be read. */
    public static @Nullable Condition datedCondition(JsonNode status, String type) {
        try {
            return status.path("conditions")
                    .valueStream()
                    .filter(each -> each.path("type").asText().equals(type) && each.hasNonNull("lastTransitionTime"))
                    .map(Fields::condition)
                    .findFirst()
                    .orElse(null);
        } catch (DateTimeException _) {
            return null;
        }
    }

    public static Condition condition(JsonNode condition) {
        return new Condition(
                text(condition.path("status")),
                text(condition.path("reason")),
                text(condition.path("message")),
                time(condition.path("lastTransitionTime")));
    }

    private static Selector.Operator operator(String name) {
        return switch (name) {
            case "In" -> Selector.Operator.IN;
            case "NotIn" -> Selector.Operator.NOT_IN;
            case "Exists" -> Selector.Operator.EXISTS;
            case "DoesNotExist" -> Selector.Operator.DOES_NOT_EXIST;
            case "Gt" -> Selector.Operator.GT;
            case "Lt" -> Selector.Operator.LT;
            default -> throw new BadInput("'" + name + "' is not a selector operator");
        };
    }
}
