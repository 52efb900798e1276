package dev.trimtab.scaler.vertical;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.updater.UpdatePlan;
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
        VpaStatus status, Set<String> shrinkable, UpdatePlan plan, List<Decision> answers, boolean newHistory) {
    public static final String RECOMMENDATION = "recommendation";
    public static final String UPDATE = "update";
    public static final String SHRINKING = "shrinking";
    public static final String CAP = "cap";
    public static final String COMPARISON = "comparison";
}
