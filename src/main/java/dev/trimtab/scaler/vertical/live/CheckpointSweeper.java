package dev.trimtab.scaler.vertical.live;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Deletes the checkpoints of VPAs that have gone. A history cannot be made again, so any doubt keeps it. */
public final class CheckpointSweeper {
    private final Informer<StoredCheckpoint> checkpoints;
    private final Informer<Vpa> vpas;
    private final ApiServer api;
    private final Writes writes;
    private final Journal journal;
    private final BooleanSupplier inDoubt;
    /** An orphan goes only at the second sweep that finds it, so a VPA can be recreated or restored in between. */
    private Set<String> suspects = Set.of();

    public CheckpointSweeper(
            Informer<StoredCheckpoint> checkpoints,
            Informer<Vpa> vpas,
            ApiServer api,
            Writes writes,
            Journal journal,
            BooleanSupplier inDoubt) {
        this.checkpoints = checkpoints;
        this.vpas = vpas;
        this.api = api;
        this.writes = writes;
        this.journal = journal;
        this.inDoubt = inDoubt;
    }

    public synchronized void sweep(Instant now) {
        List<StoredCheckpoint> orphans = inDoubt.getAsBoolean()
                        || !vpas.synced()
                        || vpas.absent()
                        || writes.refusal().isPresent()
                ? List.of()
                : checkpoints.all().stream()
                        .filter(checkpoint ->
                                vpas.get(checkpoint.vpa()).isEmpty() && !vpas.isUnreadable(checkpoint.vpa()))
                        .toList();
        for (StoredCheckpoint orphan : orphans) {
            Ref ref = orphan.ref();
            if (suspects.contains(ref.uid())
                    && isGone(orphan.vpa())
                    && writes.delete(Kind.VPA_CHECKPOINT, ref.key(), ref.uid()).done()) {
                journal.record(Decision.of(
                        now,
                        Scaler.VERTICAL,
                        ref,
                        Action.RECONCILE,
                        VerticalReason.CHECKPOINT_SWEPT,
                        "Deleted the checkpoint, since VPA " + orphan.vpa() + " has gone"));
                journal.forget(ref.id());
            }
        }
        suspects = orphans.stream().map(orphan -> orphan.ref().uid()).collect(Collectors.toSet());
    }

    /** A missing CRD gives 404 too, but does not name the object. */
    private boolean isGone(Key vpa) {
        if (vpa.name().contains("/") || vpa.name().startsWith(".")) {
            return false;
        }
        Reply reply = api.get(Kind.VPA, vpa);
        return reply.notFound() && reply.body().at("/details/name").asText().equals(vpa.name());
    }
}
