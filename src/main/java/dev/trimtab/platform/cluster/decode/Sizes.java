package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.trimtab.core.model.BadInput;
import java.util.Map;
import java.util.Set;

/**
 * How much memory an object takes, roughly: the length of its names and values, and 64 bytes for each field or list item.
 * What no decoder keeps does not count, such as other programs' annotations.
 */
public final class Sizes {
    public static final int DEEPEST = 64;

    /** The parts of a pod or a workload that are read and not kept, or that only a kubelet or a controller writes. */
    public static final Set<String> NOT_KEPT_OF_PODS = Set.of("args", "command", "status");

    private static final int EACH_VALUE = 64;

    private Sizes() {}

    /**
     * Throws {@link BadInput} if the object is nested too deeply.
     *
     * @param notKept names of objects and lists, at any depth
     */
    public static long ofObject(JsonNode object, Set<String> notKept) {
        JsonNode spec = object.path("spec");
        JsonNode template = (spec.has("jobTemplate") ? spec.path("jobTemplate").path("spec") : spec).path("template");
        return of(object, notKept) - ofForeignAnnotations(object) - ofForeignAnnotations(template);
    }

    /** For a cache's weigher. */
    static int weightOf(JsonNode value) {
        return Ints.saturatedCast(of(value, NOT_KEPT_OF_PODS));
    }

    private static long of(JsonNode value, Set<String> notKept) {
        if (value.isPojo()) {
            throw new BadInput("it is nested more than " + DEEPEST + " levels deep");
        }
        long size = (long) EACH_VALUE + (value.isTextual() ? value.textValue().length() : 0);
        if (value.isArray()) {
            for (JsonNode item : value) {
                size += of(item, notKept);
            }
        }
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            if (!field.getValue().isContainerNode() || !notKept.contains(field.getKey())) {
                size += field.getKey().length() + of(field.getValue(), notKept);
            }
        }
        return size;
    }

    private static long ofForeignAnnotations(JsonNode object) {
        long size = 0;
        for (Map.Entry<String, JsonNode> annotation :
                object.path("metadata").path("annotations").properties()) {
            if (annotation.getValue().isTextual() && !Fields.concernsAutoscalers(annotation.getKey())) {
                size += annotation.getKey().length() + of(annotation.getValue(), Set.of());
            }
        }
        return size;
    }
}
