package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the leader answers questions, as annotations on the Lease.
 *
 * @param pod null for a leader that runs outside the cluster
 */
public record LeaderAddress(@Nullable Key pod, HostAndPort http) {
    private static final String POD = "trimtab.dev/pod";
    private static final String HTTP = "trimtab.dev/http-address";

    /** Empty if nobody holds the Lease. */
    public static Optional<LeaderAddress> read(JsonNode lease) {
        Map<String, String> annotations = Fields.annotations(lease);
        if (lease.at("/spec/holderIdentity").asText("").isEmpty() || !annotations.containsKey(HTTP)) {
            return Optional.empty();
        }
        String[] pod = annotations.getOrDefault(POD, "").split("/", 2);
        return Optional.of(new LeaderAddress(
                pod.length == 2 ? new Key(pod[0], pod[1]) : null, HostAndPort.fromString(annotations.get(HTTP))));
    }

    public Map<String, String> annotations() {
        return Map.of(POD, Objects.toString(pod, ""), HTTP, http.toString());
    }
}
