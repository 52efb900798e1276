package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;

/**
 * The rest of gate 3: the node's pods request little of it.
 *
 * @param reserved the nodes, by name, that a consolidation has bought and is about to fill
 */
record Underused(DownConfig config, Utilization utilization, DrainRules rules, Set<String> reserved, Instant now)
        implements Gate {

    @Override
    public String name() {
        return NotRuledOut.NAME;
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        if (reserved.contains(candidate.name())) {
            return GateResult.blocked(
                    KeepReason.REPLACES_OTHERS, "unremovable: it was added to take the pods of dearer nodes");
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
        return BigDecimal.valueOf(Math.round(share * 1e6), 4)
                        .stripTrailingZeros()
                        .toPlainString() + "%";
    }
}
