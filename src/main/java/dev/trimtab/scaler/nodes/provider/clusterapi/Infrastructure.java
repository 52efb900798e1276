package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Discovery;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** What infrastructure templates say of the machines that they make. They hardly change, so each is read seldom. */
final class Infrastructure {
    private static final Logger LOG = Logger.getLogger(Infrastructure.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration KEEP_KNOWN = Duration.ofMinutes(5);
    private static final Duration KEEP_UNKNOWN = Duration.ofSeconds(30);

    /** The texts are empty where the template does not say. */
    record Shape(Resources capacity, String architecture, String operatingSystem) {
        static final Shape UNKNOWN = new Shape(Resources.NONE, "", "");
    }

    private record Reading(Shape shape, Instant until, String problem) {}

    private final Cluster management;
    private final InstantSource clock;
    private final Map<Scalable.InfrastructureRef, Reading> readings = new ConcurrentHashMap<>();

    Infrastructure(Cluster management, InstantSource clock) {
        this.management = management;
        this.clock = clock;
    }

    Shape shapeOf(Scalable.InfrastructureRef reference) {
        if (reference.kind().isEmpty()) {
            return Shape.UNKNOWN;
        }
        Reading known = readings.get(reference);
        if (known != null && clock.instant().isBefore(known.until)) {
            return known.shape;
        }
        Shape shape = known == null ? Shape.UNKNOWN : known.shape;
        String problem = "";
        try {
            shape = read(reference);
        } catch (Failure | IllegalArgumentException e) {
            problem = String.valueOf(e.getMessage());
            if (known == null || !known.problem.equals(problem)) {
                LOG.warnf("Cannot read the capacity of %s %s: %s", reference.kind(), reference.key(), problem);
            }
        }
        Duration keep = shape.capacity.isEmpty() ? KEEP_UNKNOWN : KEEP_KNOWN;
        readings.put(reference, new Reading(shape, clock.instant().plus(keep), problem));
        return shape;
    }

    void retain(Set<Scalable.InfrastructureRef> inUse) {
        readings.keySet().retainAll(inUse);
    }

    private Shape read(Scalable.InfrastructureRef reference) {
        Discovery discovery = management.discovery();
        Kind kind = (reference.apiVersion().isEmpty()
                        ? discovery.find(reference.apiGroup(), reference.kind())
                        : discovery.findIn(reference.apiVersion(), reference.kind()))
                .orElseThrow(() -> new Failure("the API server does not serve that kind"))
                .kind();
        Reply reply = management.api().get(kind.path(reference.key()), TIMEOUT);
        if (!reply.ok()) {
            throw new Failure(reply.problem());
        }
        JsonNode status = reply.body().path("status");
        return new Shape(
                Fields.resources(status.path("capacity")),
                Fields.text(status.at("/nodeInfo/architecture")),
                Fields.text(status.at("/nodeInfo/operatingSystem")));
    }
}
