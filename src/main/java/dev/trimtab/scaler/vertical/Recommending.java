package dev.trimtab.scaler.vertical;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Usage;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.OomKill;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.target.Targets.Resolution;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one VPA's advice into its status and into decisions. */
final class Recommending {
    /** Two recommenders that sample at different moments differ by a bucket or two without disagreeing. */
    private static final double NOTICEABLE = 0.15;

    private static final String KILL_TOPIC = "out-of-memory";

    private Recommending() {}

    static VpaStatus status(Vpa vpa, Resolution target, boolean podsMatch, Recommendation recommendation, Instant now) {
        String reason = podsMatch ? "" : VpaStatus.NO_PODS_MATCHED;
        String message = podsMatch ? "" : "No pods match this VPA object";
        VpaStatus status = recommendation.isEmpty()
                ? vpa.status().with(VpaStatus.RECOMMENDATION_PROVIDED, false, reason, message, now)
                : vpa.status().with(VpaStatus.RECOMMENDATION_PROVIDED, true, "", "", now);
        status = podsMatch
                ? status.without(VpaStatus.NO_PODS_MATCHED)
                : status.with(VpaStatus.NO_PODS_MATCHED, true, reason, message, now);
        status = target instanceof Resolution.Unsupported(String problem)
                ? status.with(VpaStatus.CONFIG_UNSUPPORTED, true, "", problem, now)
                : status.without(VpaStatus.CONFIG_UNSUPPORTED);
        return status.with(recommendation);
    }

    static Decision explain(
            Vpa vpa, Resolution target, boolean podsMatch, Advisor.Advice advice, Usage usage, Instant now) {
        Recommendation recommendation = advice.recommendation();
        if (target instanceof Resolution.Unsupported(String problem)) {
            return hold(vpa, now, VerticalReason.CONFIG_UNSUPPORTED, problem).asWarning();
        }
        if (recommendation.isEmpty()) {
            return podsMatch
                    ? hold(
                            vpa,
                            now,
                            VerticalReason.NO_METRICS,
                            "No recommendation yet: "
                                    + Objects.toString(usage.failure(), "no controlled container has been sampled"))
                    : hold(vpa, now, VerticalReason.NO_PODS_MATCHED, "No pods match " + vpa.target());
        }
        Ref replicaScaler = advice.replicaScaler();
        Decision decision = vpa.decision(
                now,
                Findings.RECOMMENDATION,
                recommendation.hasTargetsOf(vpa.status().recommendation()) ? Action.HOLD : Action.RECOMMEND,
                replicaScaler == null ? VerticalReason.RECOMMENDATION_PROVIDED : VerticalReason.SIZED_FROM_DEMAND,
                "Recommends " + recommendation.targets() + ", " + grounds(advice));
        for (var container : recommendation.containers().entrySet()) {
            decision = decision.with(
                            container.getKey() + ".lowerBound",
                            container.getValue().lowerBound())
                    .with(
                            container.getKey() + ".upperBound",
                            container.getValue().upperBound());
        }
        for (var fact : advice.facts().entrySet()) {
            decision = decision.with(fact.getKey(), fact.getValue());
        }
        return decision;
    }

    static Decision explain(Vpa vpa, OomKill kill, Recommendation recommendation, Instant now) {
        return vpa.decision(
                        now,
                        KILL_TOPIC,
                        Action.RECOMMEND,
                        VerticalReason.OUT_OF_MEMORY,
                        "Container " + kill.container() + " of "
                                + kill.pod().key().name() + " ran out of memory at "
                                + Quantity.bytes(kill.memoryBytes()).readableBytes() + "; its target is now "
                                + Optional.ofNullable(recommendation.target(kill.container(), Resources.MEMORY))
                                        .map(Quantity::readableBytes)
                                        .orElse("not set"))
                .about(kill.pod().ref());
    }

    /** Says when shrinking can begin, while some recommended container lacks the history for it. */
    static Optional<Decision> shrinking(Vpa vpa, Map<String, Duration> covered, Duration needed, Instant now) {
        return covered.entrySet().stream()
                .filter(container -> container.getValue().compareTo(needed) < 0)
                .min(Map.Entry.<String, Duration>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(least -> {
                    Instant from = now.plus(needed).minus(least.getValue()).truncatedTo(ChronoUnit.SECONDS);
                    return vpa.decision(
                                    now,
                                    Findings.SHRINKING,
                                    Action.HOLD,
                                    VerticalReason.NOT_ENOUGH_HISTORY,
                                    "Container " + least.getKey() + " is only raised: it has "
                                            + Durations.format(least.getValue()) + " of the " + Durations.format(needed)
                                            + " of history that --min-history-to-shrink asks for. Shrinking can begin at "
                                            + from + " if it keeps running")
                            .with("history", Durations.format(least.getValue()))
                            .with("shrinkFrom", from)
                            .until(from);
                });
    }

    /** For {@code --observe}: where our target is noticeably not the one that another recommender has published. */
    static Optional<Decision> disagreement(Vpa vpa, Recommendation theirs, Advisor.Advice advice, Instant now) {
        Recommendation ours = advice.recommendation();
        boolean differs = theirs.containers().keySet().stream()
                .anyMatch(name -> ContainerPolicy.RESOURCES.stream()
                        .anyMatch(resource ->
                                apart(ours.target(name, resource), theirs.target(name, resource), NOTICEABLE)));
        return !differs
                ? Optional.empty()
                : Optional.of(vpa.decision(
                                now,
                                Findings.COMPARISON,
                                Action.HOLD,
                                CommonReason.DISAGREES,
                                "The status recommends " + theirs.targets() + ", and we would recommend "
                                        + ours.targets() + ", " + grounds(advice))
                        .with("theirs", theirs.targets())
                        .with("ours", ours.targets()));
    }

    private static boolean apart(@Nullable Quantity ours, @Nullable Quantity theirs, double fraction) {
        return ours != null
                && theirs != null
                && Math.abs(ours.minus(theirs).value().doubleValue())
                        > fraction * theirs.value().doubleValue();
    }

    private static String grounds(Advisor.Advice advice) {
        return advice.replicaScaler() == null
                ? "from the usage of each pod"
                : "from total demand, since " + advice.replicaScaler() + " has a Utilization target";
    }

    private static Decision hold(Vpa vpa, Instant now, VerticalReason reason, String message) {
        return vpa.decision(now, Findings.RECOMMENDATION, Action.HOLD, reason, message);
    }
}
