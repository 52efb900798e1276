package dev.trimtab.scaler.predictive.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the objects here have in common.
 *
 * @param owner its controller
 * @param digest changes with its content, labels and annotations, but not with its status
 */
public record ObjectHeader(Ref ref, @Nullable Ref owner, boolean deleting, long digest) {
    private static final List<String> CONTENT = List.of("spec", "data", "rules", "subjects");

    public static ObjectHeader of(Kind kind, JsonNode object) {
        Map<String, String> annotations = new TreeMap<>(Fields.annotations(object));
        annotations.remove(ForecastSpecs.STATUS_ANNOTATION);
        String content =
                CONTENT.stream().map(field -> object.path(field).toString()).collect(Collectors.joining())
                        + object.at("/metadata/labels")
                        + annotations;
        return new ObjectHeader(
                kind.ref(Fields.key(object), Fields.uid(object)),
                Fields.controller(object),
                object.path("metadata").has("deletionTimestamp"),
                Hashing.murmur3_128().hashString(content, UTF_8).asLong());
    }

    public Key key() {
        return ref.key();
    }

    /** Whether an IHPA made it. The original appends the group to its owners' kinds. */
    public boolean generated() {
        return owner != null && owner.kind().startsWith(PredictiveKinds.IHPA.kind());
    }
}
