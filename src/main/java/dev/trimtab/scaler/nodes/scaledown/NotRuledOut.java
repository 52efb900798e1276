package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.health.Readiness;

/** Gate 3: nobody has ruled the node out. */
record NotRuledOut(DownConfig config, DrainRules rules) implements Gate {
    static final String NAME = "eligible";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        if (DrainMarks.scaleDownDisabled(candidate.node)) {
            return GateResult.blocked(
                    KeepReason.SCALE_DOWN_DISABLED_ANNOTATION,
                    "unremovable: it is annotated " + DrainMarks.keptBy(candidate.node));
        }
        if (rules.runsOn(candidate.node)) {
            return GateResult.blocked(
                    KeepReason.RUNS_THE_LEADER, "unremovable: it runs the Trimtab process that would drain it");
        }
        if (candidate.readiness == Readiness.NOT_STARTED) {
            return GateResult.blocked(KeepReason.NODE_NOT_STARTED, "unremovable: it is still starting");
        }
        return candidate.ready() || config.unreadyEnabled()
                ? GateResult.PASS
                : GateResult.blocked(
                        KeepReason.SCALE_DOWN_UNREADY_DISABLED,
                        "unremovable: it is not ready, and --scale-down-unready-enabled is false");
    }
}
