package dev.trimtab.platform.incumbent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Lease;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** An object that a program renews while it runs. It shows a program whose pod is elsewhere, as a managed one's is. */
public record Heartbeat(UpstreamProgram program, Ref object, Lease lease) {
    /** When Cluster Autoscaler, or Trimtab, last wrote the status ConfigMap. */
    public static final String LAST_UPDATED = "cluster-autoscaler.kubernetes.io/last-updated";

    /** Equal to {@link #LAST_UPDATED} for as long as the last write was Trimtab's. */
    public static final String UPDATED_BY_TRIMTAB = "trimtab.dev/last-updated";

    private static final Duration STATUS_LASTS = Duration.ofMinutes(2);
    private static final Pattern GO_TIME = Pattern.compile("(\\S+) (\\S+) ([+-]\\d\\d)(\\d\\d) .*");

    /** The Leases or ConfigMaps of one name, in every namespace. */
    public record Source(UpstreamProgram program, Kind kind, String name) {
        public static final List<Source> USUAL = List.of(
                new Source(UpstreamProgram.CLUSTER_AUTOSCALER, Kind.LEASE, "cluster-autoscaler"),
                new Source(UpstreamProgram.CLUSTER_AUTOSCALER, Kind.CONFIG_MAP, "cluster-autoscaler-status"),
                new Source(UpstreamProgram.ADMISSION_CONTROLLER, Kind.LEASE, "vpa-admission-controller"));

        public Query query() {
            Query named = Query.named(kind, Key.clusterWide(name)).ifAllowed();
            return kind.equals(Kind.LEASE) ? named : named.metadataOnly();
        }

        public Heartbeat read(JsonNode object) {
            Ref ref = kind.ref(Fields.key(object), Fields.uid(object));
            if (kind.equals(Kind.LEASE)) {
                return new Heartbeat(program, ref, Lease.read(object));
            }
            Map<String, String> annotations = Fields.annotations(object);
            String updated = annotations.getOrDefault(LAST_UPDATED, "");
            String holder = updated.equals(annotations.get(UPDATED_BY_TRIMTAB)) ? "" : name;
            return new Heartbeat(program, ref, new Lease(ref.key(), holder, goTime(updated), STATUS_LASTS));
        }
    }

    public Optional<IncumbentEvidence> sighting(Instant now) {
        return lease.liveAt(now) ? Optional.of(new IncumbentEvidence(program, object, null)) : Optional.empty();
    }

    Heartbeat seenRenewedAt(Instant seen) {
        return new Heartbeat(program, object, lease.seenRenewedAt(seen));
    }

    private static Instant goTime(String text) {
        try {
            return OffsetDateTime.parse(GO_TIME.matcher(text).replaceFirst("$1T$2$3:$4"))
                    .toInstant();
        } catch (DateTimeException _) {
            return Instant.EPOCH;
        }
    }
}
