package dev.trimtab.scaler.predictive.source.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Durations;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;

/** A series in a ConfigMap: big-endian 32-bit floats, NaN for a gap, so that a year takes 420 KB. */
final class HistoryFormat {
    private static final String VERSION = "1";

    private HistoryFormat() {}

    static ConfigMap write(Series history, ObjectMeta metadata) {
        ByteBuffer bytes = ByteBuffer.allocate(history.size() * Float.BYTES);
        Arrays.stream(history.values()).forEach(value -> bytes.putFloat((float) value));
        return new ConfigMapBuilder()
                .withMetadata(metadata)
                .addToData("format", VERSION)
                .addToData("start", history.start().toString())
                .addToData("step", Durations.format(history.step()))
                .addToBinaryData("values", Base64.getEncoder().encodeToString(bytes.array()))
                .build();
    }

    /** Throws {@link QueryFailure}, so that what this version cannot read is never overwritten. */
    static Series read(JsonNode configMap) {
        JsonNode data = configMap.path("data");
        String name = "ConfigMap " + Fields.key(configMap);
        if (!data.path("format").asText().equals(VERSION)) {
            throw new QueryFailure(
                    name + " holds history in a format other than " + VERSION + ", and is left as it is");
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder()
                    .decode(configMap.at("/binaryData/values").asText()));
            double[] values = new double[bytes.remaining() / Float.BYTES];
            Arrays.setAll(values, i -> bytes.getFloat(i * Float.BYTES));
            if (Durations.parse(data.path("step").asText()).equals(Knowledge.STEP)) {
                return Series.of(Instant.parse(data.path("start").asText()), Knowledge.STEP, values);
            }
        } catch (IllegalArgumentException | DateTimeException _) {
            // Reported below.
        }
        throw new QueryFailure(name + " is damaged; delete it to record anew");
    }
}
