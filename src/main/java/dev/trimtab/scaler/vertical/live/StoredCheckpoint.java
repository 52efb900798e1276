package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.trimtab.api.vertical.CheckpointSpec;
import dev.trimtab.api.vertical.CheckpointStatus;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.Checkpoint;
import dev.trimtab.scaler.vertical.recommender.HeldSizes;
import dev.trimtab.scaler.vertical.spec.FieldPath;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A VerticalPodAutoscalerCheckpoint. What upstream's format has no place for is in annotations, which upstream ignores.
 *
 * @param foreign whether upstream wrote it last
 * @param heldSizes the text of {@link HeldSizesJson}, or empty
 */
public record StoredCheckpoint(
        Ref ref, String version, Key vpa, String container, Checkpoint checkpoint, boolean foreign, String heldSizes) {

    private static final String FORMAT = "v3";
    /** Equal to {@code lastUpdateTime} until somebody else writes the status. */
    private static final String SAVED = "trimtab.dev/saved";

    private static final String HELD_SIZES = "trimtab.dev/demand";

    @RegisterForReflection
    record Parts(@Nullable CheckpointSpec spec, @Nullable CheckpointStatus status) {}

    public void restoreTo(Advisor advisor, Instant now) {
        advisor.restore(container, checkpoint, foreign, now);
        if (!heldSizes.isEmpty()) {
            HeldSizes.Saved saved = HeldSizesJson.read(heldSizes);
            // Upstream has sized the pods since, so the requests that we held then are not the last ones.
            advisor.restore(foreign ? new HeldSizes.Saved(saved.demand(), Map.of(), now) : saved);
        }
    }

    static Key keyOf(Key vpa, String container) {
        return new Key(vpa.namespace(), vpa.name() + "-" + container);
    }

    /** Throws {@link BadInput} that names the field. */
    public static StoredCheckpoint read(JsonNode object) {
        Parts parts = Json.bind(object, Parts.class);
        FieldPath specField = new FieldPath("spec");
        FieldPath field = new FieldPath("status");
        CheckpointSpec spec = specField.required(parts.spec());
        CheckpointStatus status = field.required(parts.status());
        field.at("version")
                .check(FORMAT.equals(status.version()), "only " + FORMAT + " can be read, not " + status.version());
        field.at("totalSamplesCount").atLeast(status.totalSamplesCount(), 0);
        JsonNode annotations = object.at("/metadata/annotations");
        boolean foreign = !annotations.path(SAVED).asText().equals(status.lastUpdateTime());
        Key key = Fields.key(object);
        return new StoredCheckpoint(
                Kind.VPA_CHECKPOINT.ref(key, Fields.uid(object)),
                Fields.resourceVersion(object),
                new Key(key.namespace(), specField.at("vpaObjectName").required(spec.vpaObjectName())),
                specField.at("containerName").required(spec.containerName()),
                new Checkpoint(
                        weights(field.at("cpuHistogram"), status.cpuHistogram()),
                        weights(field.at("memoryHistogram"), status.memoryHistogram()),
                        field.at("firstSampleStart").time(status.firstSampleStart()),
                        field.at("lastSampleStart").time(status.lastSampleStart()),
                        Objects.requireNonNullElse(status.totalSamplesCount(), 0L)),
                foreign,
                annotations.path(HELD_SIZES).asText());
    }

    static ObjectNode write(Key vpa, String container, Checkpoint checkpoint, String heldSizes, Instant now) {
        ObjectNode object = Kind.VPA_CHECKPOINT.blank(keyOf(vpa, container));
        ObjectNode annotations = object.withObject("/metadata/annotations").put(SAVED, seconds(now));
        if (!heldSizes.isEmpty()) {
            annotations.put(HELD_SIZES, heldSizes);
        }
        object.set("spec", Json.tree(new CheckpointSpec(vpa.name(), container)));
        object.set(
                "status",
                Json.tree(new CheckpointStatus(
                        FORMAT,
                        seconds(now),
                        seconds(checkpoint.firstSample()),
                        seconds(checkpoint.lastSample()),
                        checkpoint.samples() == 0 ? null : checkpoint.samples(),
                        histogram(checkpoint.cpu()),
                        histogram(checkpoint.memory()))));
        return object;
    }

    /** The merge patch that turns this version into the given object, and drops buckets that have emptied. */
    Patch replacedBy(ObjectNode after) {
        ObjectNode patch = Patch.difference(write(vpa, container, checkpoint, heldSizes, Instant.EPOCH), after);
        patch.withObject("/metadata").put("resourceVersion", version);
        return Patch.merge(patch);
    }

    private static Checkpoint.Weights weights(FieldPath field, CheckpointStatus.@Nullable SavedHistogram saved) {
        if (saved == null) {
            return new Checkpoint.Weights(null, 0, Map.of());
        }
        Map<Integer, Long> buckets = new HashMap<>();
        Objects.requireNonNullElseGet(saved.bucketWeights(), Json::object).forEachEntry((name, weight) -> {
            Integer index = Ints.tryParse(name);
            if (index == null || !weight.isIntegralNumber() || !weight.canConvertToLong()) {
                throw field.at("bucketWeights").bad("'" + name + ": " + weight + "' is not an index with a weight");
            }
            buckets.put(index, weight.asLong());
        });
        Instant reference = field.at("referenceTimestamp").time(saved.referenceTimestamp());
        try {
            return new Checkpoint.Weights(reference, Objects.requireNonNullElse(saved.totalWeight(), 0.0), buckets);
        } catch (BadInput e) {
            throw new BadInput(field.path() + "." + e.getMessage(), e);
        }
    }

    private static CheckpointStatus.SavedHistogram histogram(Checkpoint.Weights weights) {
        ObjectNode buckets = Json.object();
        weights.buckets().forEach((index, weight) -> buckets.put(index.toString(), weight));
        return new CheckpointStatus.SavedHistogram(
                seconds(weights.reference()),
                weights.total() == 0 ? null : weights.total(),
                buckets.isEmpty() ? null : buckets);
    }

    private static @Nullable String seconds(@Nullable Instant time) {
        return time == null
                ? null
                : Instant.ofEpochSecond(time.getEpochSecond()).toString();
    }
}
