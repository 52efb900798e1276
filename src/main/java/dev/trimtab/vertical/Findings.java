package dev.trimtab.vertical;

import dev.trimtab.decision.Decision;
import dev.trimtab.vertical.policy.VpaStatus;
import dev.trimtab.vertical.updater.Plan;
import java.util.List;
import java.util.Set;

/**
 * What one pass found for one VPA.
 *
 * @param status what the VPA's status should be
 * @param shrinkable what the VPA's annotation should list
 * @param answers one for each topic that has an answer now
 * @param newHistory whether the history has changed in a way that should be saved at once
 */
public record Findings(
        VpaStatus status, Set<String> shrinkable, Plan plan, List<Decision> answers, boolean newHistory) {
    public static final String RECOMMENDATION = "recommendation";
    public static final String UPDATE = "update";
    public static final String SHRINKING = "shrinking";
    public static final String CAP = "cap";
    public static final String COMPARISON = "comparison";
}
