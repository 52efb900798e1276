package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A Ready pod that is taken out of service for its size is expected to be made up for. Until it is, no other follows. */
final class Recovery {
    private static final Duration TIME_TO_SERVE = Duration.ofMinutes(10);

    private final Outcomes outcomes;
    private final Vpa vpa;
    private final List<Pod> pods;
    private final Attempt attempt;
    private final Instant now;

    /** For one pass. The pods are all of the VPA's that have not finished. */
    Recovery(Outcomes outcomes, Vpa vpa, List<Pod> pods, Instant now) {
        this.outcomes = outcomes;
        this.vpa = vpa;
        this.pods = pods;
        this.attempt = new Attempt(Attempt.Kind.RESTART, vpa.ref().id());
        this.now = now;
    }

    /** While {@code underWay}, the view may still show pods as they were before we acted. */
    void judge(boolean underWay) {
        Expectation expected = outcomes.open(attempt)
                .or(() -> outcomes.holding(attempt, "", now).map(Setback::expectation))
                .orElse(null);
        if (expected == null) {
            return;
        }
        Optional<Pod> unready = pods.stream()
                .filter(pod -> pod.live() && !pod.ready())
                .max(Comparator.comparing(Pod::created).thenComparing(Pod::key));
        if (!underWay && (unready.isEmpty() || ready() >= expected.count(0))) {
            outcomes.met(attempt);
        } else if (outcomes.open(attempt).isPresent() && expected.overdue(now)) {
            outcomes.failed(
                    expected,
                    unready.map(pod -> "pod " + pod.key()
                                    + (pod.bound() ? " is not Ready" : " is Pending" + pod.schedulersWord()))
                            .orElse("no pod has come in its place"),
                    now);
        }
    }

    Optional<PodStep.Wait> holds(Pod pod) {
        return outcomes.holding(attempt, "", now)
                .filter(_ -> pod.ready())
                .map(setback -> new PodStep.Wait(
                        CommonReason.FAILED_BEFORE, "an earlier update " + setback.describe(), setback.until()));
    }

    /** Call it once the write has been made. */
    void expect(Command command) {
        if (command.pod().ready()) {
            int before = Math.max(
                    ready(),
                    outcomes.open(attempt).map(earlier -> earlier.count(0)).orElse(0));
            outcomes.expect(new Expectation(
                    attempt,
                    vpa.ref(),
                    "a Ready pod with " + command.spec().requests() + " in place of "
                            + command.pod().key() + " within " + Durations.format(TIME_TO_SERVE),
                    "",
                    List.of(Integer.toString(before)),
                    now,
                    now.plus(TIME_TO_SERVE)));
        }
    }

    private int ready() {
        return (int) pods.stream().filter(Pod::serves).count();
    }
}
