package dev.trimtab.scaler.vertical.spec;

import com.google.common.collect.ImmutableList;
import dev.trimtab.core.model.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A VPA's status. Conditions are in the order of their types; a generation is 0 where none is recorded. */
public record VpaStatus(Recommendation recommendation, List<Entry> conditions, long observedGeneration) {
    private static final Comparator<Entry> BY_TYPE = Comparator.comparing(Entry::type);

    public static final VpaStatus NONE = new VpaStatus(Recommendation.NONE, List.of(), 0);

    public static final String RECOMMENDATION_PROVIDED = "RecommendationProvided";
    public static final String NO_PODS_MATCHED = "NoPodsMatched";
    public static final String CONFIG_UNSUPPORTED = "ConfigUnsupported";
    /** Ours: pods are due for an update that something other than the pace of updates prevents. */
    public static final String UPDATE_BLOCKED = "UpdateBlocked";
    /** Ours: pods get less than the target, because no node, quota or LimitRange would take it. */
    public static final String RECOMMENDATION_CAPPED = "RecommendationCapped";

    public record Entry(String type, Condition condition, long observedGeneration) {}

    public VpaStatus {
        conditions = ImmutableList.sortedCopyOf(BY_TYPE, conditions);
    }

    public Optional<Condition> condition(String type) {
        for (Entry entry : conditions) {
            if (entry.type().equals(type)) {
                return Optional.of(entry.condition());
            }
        }
        return Optional.empty();
    }

    public VpaStatus with(Recommendation newRecommendation) {
        return new VpaStatus(newRecommendation, conditions, observedGeneration);
    }

    public VpaStatus with(String type, boolean holds, String reason, String message, Instant now) {
        Condition before = condition(type).orElse(null);
        Condition after = Condition.after(before, holds, reason, message, now);
        if (after.equals(before)) {
            return this;
        }
        List<Entry> entries = new ArrayList<>(without(type).conditions);
        entries.add(new Entry(type, after, 0));
        return new VpaStatus(recommendation, entries, observedGeneration);
    }

    public VpaStatus without(String type) {
        if (condition(type).isEmpty()) {
            return this;
        }
        return new VpaStatus(
                recommendation,
                conditions.stream().filter(entry -> !entry.type().equals(type)).toList(),
                observedGeneration);
    }

    /** Marks the status and all its conditions as based on this generation of the spec. */
    public VpaStatus observing(long generation) {
        return new VpaStatus(
                recommendation,
                conditions.stream()
                        .map(entry -> new Entry(entry.type(), entry.condition(), generation))
                        .toList(),
                generation);
    }
}
