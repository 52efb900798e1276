package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.Findings;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.spec.VpaStatusJson;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Stores what a pass has found in the VPA itself. A new target is written at once, and drifting bounds in their turn. */
final class VpaStatusWriter {
    static final String TOPIC = "status";

    /** @param replaced the version that our latest write replaced */
    private record LastWrite(String replaced, Instant boundsDue) {
        static final LastWrite NONE = new LastWrite("", Instant.EPOCH);
    }

    private final VerticalScaler scaler;
    private final Informer<Vpa> vpas;
    private final Writes writes;
    private final VerticalMetrics metrics;
    private final Map<Key, LastWrite> lastWrites = new ConcurrentHashMap<>();

    VpaStatusWriter(VerticalScaler scaler, Informer<Vpa> vpas, Writes writes, VerticalMetrics metrics) {
        this.scaler = scaler;
        this.vpas = vpas;
        this.writes = writes.background();
        this.metrics = metrics;
    }

    /** Whether the watch still shows a version that we have written over. */
    boolean isPending(Vpa vpa) {
        return lastWrite(vpa).replaced().equals(vpa.version());
    }

    /**
     * Returns what went wrong. The annotation goes first, so that no webhook shrinks by a recommendation that it no longer
     * covers.
     */
    Optional<String> store(Vpa vpa, Findings findings, Instant nextTurn, Instant now) {
        if (findings.shrinkable().equals(vpa.shrinkable())) {
            return writeStatus(vpa, findings.status(), nextTurn, now);
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", vpa.version())
                .putObject("annotations")
                .put(Vpa.SHRINKABLE, Strings.emptyToNull(String.join(",", new TreeSet<>(findings.shrinkable()))));
        WriteResult outcome = writes.patch(Kind.VPA, vpa.key(), Patch.merge(patch));
        if (outcome.done()) {
            // Its watch event brings the pass that writes the status.
            lastWrites.put(
                    vpa.key(), new LastWrite(vpa.version(), lastWrite(vpa).boundsDue()));
        }
        if (!(outcome instanceof WriteResult.Failed) || outcome.failedWith(409) || outcome.failedWith(404)) {
            return Optional.empty();
        }
        return writeStatus(vpa, findings.status(), nextTurn, now)
                .or(() -> Optional.of("Cannot write annotation " + Vpa.SHRINKABLE + ", without which no pod shrinks: "
                        + outcome.problem()));
    }

    void forget(Key vpa) {
        lastWrites.remove(vpa);
    }

    private Optional<String> writeStatus(Vpa vpa, VpaStatus status, Instant nextTurn, Instant now) {
        VpaStatus stored = vpa.status();
        boolean ours = scaler.recommendsFor(vpa);
        // An older CRD drops observedGeneration, so only one that is there can be out of date.
        boolean urgent = !status.conditions().equals(stored.conditions())
                || !status.recommendation().hasTargetsOf(stored.recommendation())
                || (ours && stored.observedGeneration() != 0 && stored.observedGeneration() != vpa.generation());
        if (!urgent
                && (status.recommendation().equals(stored.recommendation())
                        || lastWrite(vpa).boundsDue().isAfter(now))) {
            return Optional.empty();
        }
        WriteResult outcome = writes.patch(
                Kind.VPA,
                vpa.key(),
                "status",
                Patch.merge(VpaStatusJson.patch(vpa, ours ? status.observing(vpa.generation()) : status)));
        if (outcome instanceof WriteResult.Done(JsonNode object)) {
            boolean changed = !Fields.resourceVersion(object).equals(vpa.version());
            lastWrites.put(vpa.key(), new LastWrite(changed ? vpa.version() : "", nextTurn));
            if (stored.recommendation().isEmpty() && !status.recommendation().isEmpty()) {
                metrics.firstRecommendation(Duration.between(vpa.created(), now));
            }
        }
        // After a conflict or a deletion, the watch brings the next pass.
        return outcome instanceof WriteResult.Failed
                        && !outcome.failedWith(409)
                        && vpas.get(vpa.key()).isPresent()
                ? Optional.of("Cannot write the status: " + outcome.problem())
                : Optional.empty();
    }

    private LastWrite lastWrite(Vpa vpa) {
        return lastWrites.getOrDefault(vpa.key(), LastWrite.NONE);
    }
}
