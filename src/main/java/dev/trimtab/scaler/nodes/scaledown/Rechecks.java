package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The fourth gate's refusals. Each stands until its time is up, or until the node's pods are no longer the same. */
final class Rechecks {
    private record Refusal(GateResult.Blocked verdict, Instant until, int pods) {}

    private final Duration timeout;
    private final Map<String, Refusal> byNodeUid = new HashMap<>();

    Rechecks(Duration timeout) {
        this.timeout = timeout;
    }

    void expire(Instant now) {
        byNodeUid.values().removeIf(refusal -> !refusal.until().isAfter(now));
    }

    Optional<GateResult> availability(NodeCandidate candidate) {
        return Optional.ofNullable(byNodeUid.get(candidate.node.uid()))
                .filter(refusal -> refusal.pods() == fingerprint(candidate))
                .map(Refusal::verdict);
    }

    GateResult remember(NodeCandidate candidate, GateResult.Blocked verdict, Instant now) {
        Instant until = now.plus(timeout);
        // A short timeout would otherwise wake the scaler more often than it scans.
        GateResult.Blocked dated = verdict.until() != null || timeout.toSeconds() < 10 ? verdict : verdict.until(until);
        byNodeUid.put(
                candidate.node.uid(),
                new Refusal(
                        dated,
                        Collections.min(List.of(until, Objects.requireNonNullElse(dated.until(), until))),
                        fingerprint(candidate)));
        return dated;
    }

    /** A collision only makes a node wait for its recheck. */
    private static int fingerprint(NodeCandidate candidate) {
        int sum = 0;
        for (Pod pod : candidate.pods) {
            sum += pod.finished() ? 0 : pod.uid().hashCode() * (pod.terminating() ? 31 : 1);
        }
        return sum;
    }
}
