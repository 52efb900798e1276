package dev.trimtab.nodes.down;

import dev.trimtab.coordination.Brakes;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.nodes.drain.Drains;
import org.jspecify.annotations.Nullable;

/** Lets nodes that have passed every gate begin their drains, as far as the brakes and the budgets allow. */
final class Admission {
    private final DownConfig config;
    private final Brakes.@Nullable Brake brake;
    private final boolean resizing;
    private int removals;
    private int drains;
    private int disruptionsLeft;

    Admission(
            DownConfig config,
            Drains.UnderWay underWay,
            Brakes.@Nullable Brake brake,
            boolean resizing,
            int disruptionsLeft) {
        this.resizing = resizing;
        this.config = config;
        this.brake = brake;
        this.removals = underWay.active();
        this.drains = underWay.movingPods().size();
        this.disruptionsLeft = disruptionsLeft;
    }

    Verdict admit(Candidate candidate) {
        boolean drain = !candidate.moving.isEmpty();
        if (brake != null) {
            return Verdict.blocked(brake.reason(), "is due for removal. " + brake.message());
        }
        if (resizing) {
            return Verdict.blocked(
                    KeepReason.SCALE_DOWN_IN_COOLDOWN,
                    "is due for removal, and waits for a group that is being resized");
        }
        if (removals >= config.parallelism() || (drain && drains >= config.drainParallelism())) {
            String flag = removals >= config.parallelism() ? "--max-scale-down-parallelism" : "--max-drain-parallelism";
            return Verdict.blocked(
                    KeepReason.NODE_GROUP_MAX_DELETION_COUNT_REACHED,
                    "is due for removal, and waits its turn (" + flag + ")");
        }
        if (drain && disruptionsLeft <= 0) {
            return Verdict.blocked(
                    CommonReason.DISRUPTION_BUDGET_SPENT,
                    "is due for removal, and waits until earlier evictions have been replaced (--max-disruptions)");
        }
        removals++;
        drains += drain ? 1 : 0;
        disruptionsLeft -= candidate.moving.size();
        return Verdict.PASS;
    }
}
