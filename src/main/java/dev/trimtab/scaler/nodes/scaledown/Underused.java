package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.health.Readiness;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.Objects;

/** Gate 3: nobody has ruled the node out, and its pods request little of it. */
record Underused(DownConfig config, Utilization utilization, DrainRules rules, Instant now) implements Gate {
    private static final MathContext SIX_DIGITS = new MathContext(6);

    @Override
    public String name() {
        return "eligible";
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
        if (!candidate.ready() && !config.unreadyEnabled()) {
            return GateResult.blocked(
                    KeepReason.SCALE_DOWN_UNREADY_DISABLED,
                    "unremovable: it is not ready, and --scale-down-unready-enabled is false");
        }
        Utilization.Share share = utilization.of(candidate, rules, now);
        GroupOptions options = candidate.options();
        double threshold = share.gpu()
                ? Objects.requireNonNullElse(options.scaleDownGpuUtilizationThreshold(), config.gpuThreshold())
                : Objects.requireNonNullElse(options.scaleDownUtilizationThreshold(), config.threshold());
        if (share.requested() <= threshold) {
            return GateResult.PASS;
        }
        String requested = percent(share.requested());
        return GateResult.blocked(
                        KeepReason.NOT_UNDERUTILIZED,
                        "unremovable: " + share.resource() + " requested (" + requested
                                + " of allocatable) is above the scale-down utilization threshold")
                .with("utilization", requested)
                .with("threshold", percent(threshold));
    }

    private static String percent(double share) {
        return new BigDecimal(share * 100, SIX_DIGITS).stripTrailingZeros().toPlainString() + "%";
    }
}
