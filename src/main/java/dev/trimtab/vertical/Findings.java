package dev.trimtab.vertical;

import dev.trimtab.decision.Decision;
import dev.trimtab.vertical.policy.VpaStatus;
import dev.trimtab.vertical.updater.Plan;
import java.util.List;

/**
 * What one pass found for one VPA.
 *
 * @param status what the VPA's status should be
 * @param answers one for each topic that has an answer now
 * @param newHistory whether the history has changed in a way that should be saved at once
 */
public record Findings(VpaStatus status, Plan plan, List<Decision> answers, boolean newHistory) {
    public static final String RECOMMENDATION = "recommendation";
    public static final String UPDATE = "update";
    public static final String CAP = "cap";
    public static final String COMPARISON = "comparison";
}
