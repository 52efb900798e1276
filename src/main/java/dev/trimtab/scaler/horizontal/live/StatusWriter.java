package dev.trimtab.scaler.horizontal.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.horizontal.replicas.StatusPace;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.HpaStatuses;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Writes status in the background lane, on a pipeline of its own, so that waiting for that lane delays no scaling. */
public final class StatusWriter implements Pass<Key> {
    private static final String TOPIC = "status";

    private record Latest(DeclaredAutoscaler declared, Status status) {}

    /** Our last write, which stands for the stored status for as long as the informer still shows {@code replaced}. */
    private record Written(Status status, Status replaced, Instant time) {}

    private final Informer<DeclaredAutoscaler> informer;
    private final Writes writes;
    private final Journal journal;
    private final Duration syncPeriod;
    private final Map<Key, Latest> due = new ConcurrentHashMap<>();
    private final Map<Key, Written> written = new ConcurrentHashMap<>();

    public StatusWriter(Informer<DeclaredAutoscaler> informer, Writes writes, Journal journal, Duration syncPeriod) {
        this.informer = informer;
        this.writes = writes.background();
        this.journal = journal;
        this.syncPeriod = syncPeriod;
    }

    /** Returns whether this status is worth a write now, in which case the caller triggers the pipeline. */
    boolean offer(DeclaredAutoscaler declared, Status status, Instant now) {
        Key key = declared.autoscaler().ref().key();
        due.remove(key);
        Latest latest = new Latest(declared, status);
        if (writes.refusal().isPresent()
                || !worthWriting(latest, declared.autoscaler().status(), now)) {
            return false;
        }
        due.put(key, latest);
        return true;
    }

    void forget(Key key) {
        due.remove(key);
        written.remove(key);
    }

    @Override
    public Result run(Key key, Instant now) {
        Latest latest = due.remove(key);
        Optional<DeclaredAutoscaler> stored = informer.get(key);
        if (latest == null || stored.isEmpty() || !latest.declared().sameSpec(stored.get())) {
            return Result.GONE;
        }
        Ref ref = stored.get().autoscaler().ref();
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", ref.uid());
        patch.set("status", Json.tree(HpaStatuses.write(latest.declared(), latest.status())));
        if (!latest.declared().autoscaler().isHpa()) {
            // A merge patch removes only what it sets to null.
            List.of("openWindow", "nextWindow")
                    .forEach(field -> patch.withObjectProperty("status").putIfAbsent(field, patch.nullNode()));
        }
        // Noted first, so that a pass during the write compares its status with this one.
        written.put(key, new Written(latest.status(), stored.get().autoscaler().status(), now));
        WriteResult outcome = writes.patch(informer.kind(), key, "status", Patch.merge(patch));
        if (outcome.done()) {
            journal.forget(Scaler.HORIZONTAL, ref.id(), TOPIC);
            return Result.GONE;
        }
        written.remove(key);
        if (outcome instanceof WriteResult.Withheld || outcome.failedWith(404)) {
            return Result.GONE;
        }
        // The next evaluation offers its status again.
        return Result.of(Decision.hold(
                        now,
                        Scaler.HORIZONTAL,
                        ref,
                        HorizontalReason.FAILED_UPDATE_STATUS,
                        "The status could not be written: " + outcome.problem())
                .onTopic(TOPIC)
                .asWarning());
    }

    private boolean worthWriting(Latest latest, Status seen, Instant now) {
        Autoscaler autoscaler = latest.declared().autoscaler();
        Written last = written.get(autoscaler.ref().key());
        if (last == null) {
            // A new leader does not rewrite every status at once for wobble.
            last = new Written(seen, seen, now);
            written.putIfAbsent(autoscaler.ref().key(), last);
        }
        Instant since = last.time();
        return StatusPace.interval(
                        autoscaler, last.replaced().equals(seen) ? last.status() : seen, latest.status(), syncPeriod)
                .filter(interval -> !since.plus(interval).isAfter(now))
                .isPresent();
    }
}
