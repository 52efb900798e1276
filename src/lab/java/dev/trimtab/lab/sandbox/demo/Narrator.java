package dev.trimtab.lab.sandbox.demo;

import com.google.common.base.Ascii;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.platform.reporting.DecisionJson;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells what the demo does and what the controller decides, a line for each, with the time since the start. */
public final class Narrator {
    private static final int LONGEST_SENTENCE = 160;
    private static final Duration QUIET_AFTER_A_HOLD = Duration.ofMinutes(1);

    /** Holds that say only that there is nothing to do, or nothing yet. The dashboard has them all. */
    private static final Set<String> ROUTINE = Set.of(
            "Waiting",
            "Running",
            "ReadyForNewScale",
            "DesiredWithinRange",
            "RescaledRecently",
            "NoPodsMatched",
            "NoMetrics",
            "FailedComputeMetricsReplicas",
            "NoRecommendation",
            "WithinBounds",
            "WithinRange",
            "RecommendationProvided",
            "NotAutoscaled",
            "NodeGroupMinSizeReached",
            "NotUnderutilized",
            "GroupSteady",
            "ClusterHealthy",
            "WaitingForNode",
            "FitsExistingNode",
            "RoomKept",
            "ForecastSteady",
            "PriceEstimated",
            "PriceKnown",
            "TooSoon",
            "NotMovable",
            "NothingCheaper");

    private final Consumer<String> out;
    private final InstantSource clock;
    private final Instant start;
    private final Map<List<String>, Instant> toldHolds = new HashMap<>();
    private Supplier<List<DecisionJson>> unseen = List::of;
    private long seen;

    public Narrator(Consumer<String> out, InstantSource clock) {
        this.out = out;
        this.clock = clock;
        this.start = clock.instant();
    }

    synchronized void follow(ControllerProcess controller) {
        seen = 0;
        unseen = () -> controller.decisionsAfter(seen);
    }

    /** Tells of the decisions since the last call. Throws {@link Failure} if the controller does not answer. */
    public synchronized void catchUp() {
        unseen.get().forEach(this::tell);
    }

    /** What the demo itself does, after the decisions that led to it. */
    synchronized void stage(Scaler scaler, String sentence) {
        catchUp();
        line(clock.instant(), scaler.label(), ">>", sentence);
    }

    synchronized void tell(DecisionJson decision) {
        seen = decision.sequence();
        Instant time = Instant.parse(decision.time());
        if (isWorthTelling(decision, time)) {
            String name = decision.subject().name();
            String message = decision.message().replaceAll("\\p{Cntrl}+", " ");
            String sentence = message.contains(name) ? message : name + ": " + message;
            line(time, decision.scaler(), decision.action(), Ascii.truncate(sentence, LONGEST_SENTENCE, "..."));
        }
    }

    private boolean isWorthTelling(DecisionJson decision, Instant time) {
        if (decision.action().equals(Action.HOLD.label())) {
            return !ROUTINE.contains(decision.reason()) && isFirstOfItsKind(decision, time);
        }
        // What is said of a pod repeats what is said of its node group or its VPA.
        return decision.warning() || !decision.subject().kind().equals("Pod");
    }

    /** Nodes and pods come in crowds that wait for the same reason, and the first speaks for all. */
    private boolean isFirstOfItsKind(DecisionJson hold, Instant time) {
        toldHolds.values().removeIf(told -> told.plus(QUIET_AFTER_A_HOLD).isBefore(time));
        DecisionJson.Subject subject = hold.subject();
        String name = subject.kind().equals("Node") || subject.kind().equals("Pod") ? "" : subject.name();
        return toldHolds.putIfAbsent(List.of(subject.kind(), subject.namespace(), name, hold.reason()), time) == null;
    }

    private void line(Instant time, String scaler, String action, String sentence) {
        long seconds = Math.max(0, Duration.between(start, time).toSeconds());
        out.accept(String.format(
                Locale.ROOT, "%2d:%02d  %-10s  %-10s  %s", seconds / 60, seconds % 60, scaler, action, sentence));
    }
}
