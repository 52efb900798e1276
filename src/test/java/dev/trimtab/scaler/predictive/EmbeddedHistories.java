package dev.trimtab.scaler.predictive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Ownership;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/** What days of recording by the embedded provider would have left. */
public final class EmbeddedHistories {
    private EmbeddedHistories() {}

    /** The ConfigMap of an IHPA's CPU, with so many five-minute steps of a function of Unix seconds. */
    public static ObjectNode endingNow(JsonNode ihpa, int steps, LongToDoubleFunction cores) {
        long start = (Instant.now().getEpochSecond() / 300 - steps) * 300;
        ByteBuffer values = ByteBuffer.allocate(steps * Float.BYTES);
        IntStream.range(0, steps).forEach(i -> values.putFloat((float) cores.applyAsDouble(start + 300L * i)));
        Key owner = Fields.key(ihpa);
        ObjectNode configMap =
                Kind.CONFIG_MAP.blank(new Key(owner.namespace(), "ihpa-" + owner.name() + "-cpu-history"));
        Ownership.claim(configMap, PredictiveKinds.IHPA.ref(owner, Fields.uid(ihpa)));
        configMap
                .putObject("data")
                .put("format", "1")
                .put("start", Instant.ofEpochSecond(start).toString())
                .put("step", "5m");
        configMap.putObject("binaryData").put("values", Base64.getEncoder().encodeToString(values.array()));
        return configMap;
    }
}
