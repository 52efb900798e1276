package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import dev.trimtab.core.model.Key;
import java.time.Duration;
import java.time.Instant;

/** Who holds a Lease, and until when by the holder's clock. */
public record Lease(Key key, String holder, Instant renewed, Duration duration) {
    public static Lease read(JsonNode lease) {
        JsonNode spec = lease.path("spec");
        return new Lease(
                Fields.key(lease),
                spec.path("holderIdentity").asText(""),
                Fields.time(spec.path("renewTime")),
                Duration.ofSeconds(spec.path("leaseDurationSeconds").asLong(60)));
    }

    public boolean held() {
        return !holder.isEmpty();
    }

    /** For a holder whose clock is behind ours: the renewal is no older than the moment at which we saw it. */
    public Lease seenRenewedAt(Instant seen) {
        return new Lease(key, holder, Comparators.max(renewed, seen), duration);
    }

    public boolean liveAt(Instant now) {
        return held() && renewed.plus(duration).isAfter(now);
    }
}
