package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.Checkpoint;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import io.smallrye.mutiny.Multi;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps histories in VerticalPodAutoscalerCheckpoints. It never replaces one that it has not read. */
public final class Checkpoints implements HistoryStore {
    private final Informer<StoredCheckpoint> stored;
    private final Table<StoredCheckpoint>.Index<Key> byVpa;
    /** By VPA, the containers whose checkpoint is part of the advisor's history. */
    private final Map<Key, Set<String>> loaded = new ConcurrentHashMap<>();

    public Checkpoints(Informer<StoredCheckpoint> stored) {
        this.stored = stored;
        this.byVpa = stored.table().index(StoredCheckpoint::vpa);
    }

    @Override
    public Optional<String> waitingFor() {
        return stored.waitingFor();
    }

    @Override
    public Multi<Key> arrivals() {
        return stored.changes()
                .filter(change -> change.before() == null)
                .map(change -> change.latest().vpa());
    }

    /** Also takes in a checkpoint that comes later than its VPA, as from a backup, or that has been repaired. */
    @Override
    public Optional<Decision> load(Vpa vpa, Advisor advisor, Instant now) {
        for (StoredCheckpoint each : byVpa.get(vpa.key())) {
            if (loadedOf(vpa).add(each.container())) {
                each.restoreTo(advisor, now);
            }
        }
        Optional<Key> corrupt = vpa.status().recommendation().containers().keySet().stream()
                .filter(container -> !loadedOf(vpa).contains(container))
                .map(container -> StoredCheckpoint.keyOf(vpa.key(), container))
                .filter(stored::isUnreadable)
                .findFirst();
        advisor.incomplete(corrupt.isPresent());
        return corrupt.map(key -> vpa.decision(
                        now,
                        VpaPasses.HISTORY,
                        Action.HOLD,
                        VerticalReason.HISTORY_INCOMPLETE,
                        "Checkpoint " + key
                                + " is corrupt and is left as it is. No target falls until it is repaired or deleted")
                .asWarning());
    }

    @Override
    public Optional<String> save(Vpa vpa, Advisor advisor, Writes writes, Instant now) {
        List<String> problems = new ArrayList<>();
        String heldSizes = HeldSizesJson.write(advisor.heldSizes());
        advisor.history()
                .save()
                .forEach((container, checkpoint) ->
                        save(vpa, container, checkpoint, heldSizes, writes, now).ifPresent(problems::add));
        return problems.stream().findFirst();
    }

    @Override
    public void forget(Key vpa) {
        loaded.remove(vpa);
    }

    private Optional<String> save(
            Vpa vpa, String container, Checkpoint checkpoint, String heldSizes, Writes writes, Instant now) {
        Key key = StoredCheckpoint.keyOf(vpa.key(), container);
        StoredCheckpoint before = stored.get(key).orElse(null);
        ObjectNode after = StoredCheckpoint.write(vpa.key(), container, checkpoint, heldSizes, now);
        WriteResult outcome;
        if (stored.isUnreadable(key)) {
            return Optional.empty();
        } else if (before == null) {
            outcome = writes.create(Kind.VPA_CHECKPOINT, after);
            // Without an answer it may exist all the same, and must not be loaded on top of itself.
            if (outcome.done() || outcome.failedWith(0)) {
                loadedOf(vpa).add(container);
            }
        } else if (!before.vpa().equals(vpa.key())) {
            return Optional.of(
                    "checkpoint " + key + " belongs to VPA " + before.vpa().name());
        } else if (!loadedOf(vpa).contains(container)
                || (before.checkpoint().equals(checkpoint) && before.heldSizes().equals(heldSizes))) {
            return Optional.empty();
        } else {
            outcome = writes.patch(Kind.VPA_CHECKPOINT, key, before.replacedBy(after));
        }
        return outcome instanceof WriteResult.Failed && !outcome.failedWith(409)
                ? Optional.of(outcome.problem())
                : Optional.empty();
    }

    private Set<String> loadedOf(Vpa vpa) {
        return loaded.computeIfAbsent(vpa.key(), _ -> new HashSet<>(2));
    }
}
