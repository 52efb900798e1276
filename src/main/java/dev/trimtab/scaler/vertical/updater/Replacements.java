package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Follows one VPA's evictions until their replacements appear. A registered webhook does not prove that pods are sized,
 * so one pod goes first, and if it comes back unchanged the rest stay.
 */
final class Replacements {
    private static final int INTERVALS_BEFORE_ANOTHER_TRY = 12;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    // An expectation's notes. A replacement is unchanged if it has the evicted pod's requests, or the template's.
    private static final int EVICTED_UID = 0;
    private static final int EVICTED_NAME = 1;
    private static final int EXPECTED = 2;
    private static final int OLD = 3;
    private static final int TEMPLATE = 4;

    private final Duration interval;
    private final Outcomes outcomes;
    private final List<Expectation> awaited = new ArrayList<>(0);
    private final Set<String> leaving = new HashSet<>(0);
    private Set<String> known = Set.of();
    private boolean proven;

    Replacements(Duration interval, Outcomes outcomes) {
        this.interval = interval;
        this.outcomes = outcomes;
    }

    /** Takes in all of the VPA's pods, also those that are unscheduled or being deleted. */
    void observe(Vpa vpa, List<Pod> pods, Instant now) {
        if (awaited.isEmpty()) {
            outcomes.open(attempt(vpa)).ifPresent(inherited -> adopt(inherited, pods));
        }
        if (awaited.isEmpty() && leaving.isEmpty()) {
            known = Set.of();
            return;
        }
        Set<String> present = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        leaving.retainAll(present);
        for (Pod pod : pods) {
            if (!known.contains(pod.uid()) && !awaited.isEmpty()) {
                judge(awaited.removeFirst(), pod, now);
            }
        }
        awaited.removeIf(expected -> !present.contains(expected.note(EVICTED_UID)) && expected.overdue(now));
        known = present;
        publish(vpa);
    }

    /** Whether we have evicted it, though the view may not show that yet. */
    boolean isLeaving(Pod pod) {
        return leaving.contains(pod.uid());
    }

    boolean anyAwaited() {
        return !awaited.isEmpty();
    }

    Optional<PodStep.Wait> failure(Vpa vpa, Instant now) {
        return outcomes.holding(attempt(vpa), circumstances(vpa), now)
                .map(setback ->
                        new PodStep.Wait(VerticalReason.REPLACEMENT_UNCHANGED, setback.happened(), setback.until()));
    }

    Optional<PodStep.Wait> awaitingProof(boolean oneAtATime) {
        return awaited.isEmpty() || (proven && !oneAtATime)
                ? Optional.empty()
                : PodStep.Wait.because(
                        VerticalReason.AWAITING_REPLACEMENT,
                        "the replacement of " + awaited.getFirst().note(EVICTED_NAME)
                                + " must first show that it is given its size");
    }

    void expect(Vpa vpa, Pod evicted, PodSpec template, PodSpec expected, List<Pod> pods, Instant now) {
        if (awaited.isEmpty()) {
            known = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        }
        awaited.add(new Expectation(
                attempt(vpa),
                vpa.ref(),
                "the replacement of " + evicted.key() + " to request " + expected.requests(),
                circumstances(vpa),
                List.of(
                        evicted.uid(),
                        evicted.key().name(),
                        requests(expected),
                        requests(evicted.spec()),
                        requests(template)),
                now,
                now.plus(LONGEST_WAIT)));
        leaving.add(evicted.uid());
        publish(vpa);
    }

    void cancel(Vpa vpa, Pod pod) {
        awaited.removeIf(expected -> expected.note(EVICTED_UID).equals(pod.uid()));
        leaving.remove(pod.uid());
        publish(vpa);
    }

    /** No pod is due any more. The next round, perhaps weeks away, needs its own proof. */
    void roundEnded() {
        proven = false;
    }

    /** The last leader's eviction. A pod's time of creation has whole seconds. */
    private void adopt(Expectation inherited, List<Pod> pods) {
        awaited.add(inherited);
        known = pods.stream()
                .filter(pod -> pod.created().isBefore(inherited.since().truncatedTo(ChronoUnit.SECONDS))
                        || pod.uid().equals(inherited.note(EVICTED_UID)))
                .map(Pod::uid)
                .collect(Collectors.toSet());
    }

    private void publish(Vpa vpa) {
        if (awaited.isEmpty()) {
            outcomes.withdraw(attempt(vpa));
        } else {
            outcomes.expect(awaited.getLast());
        }
    }

    private void judge(Expectation expected, Pod replacement, Instant now) {
        String got = requests(replacement.spec());
        proven = StartupBoost.isOn(replacement)
                || got.equals(expected.note(EXPECTED))
                || !(got.equals(expected.note(OLD)) || got.equals(expected.note(TEMPLATE)));
        if (proven) {
            outcomes.met(expected.attempt());
        } else {
            outcomes.failed(
                    expected,
                    replacement.key().name() + " replaced an evicted pod, and requests "
                            + replacement.spec().requests()
                            + "; either the API server cannot reach our webhook, or a later webhook undoes its change",
                    interval.multipliedBy(INTERVALS_BEFORE_ANOTHER_TRY),
                    now);
        }
    }

    private static String requests(PodSpec spec) {
        return Attempt.fingerprint(spec.running().stream()
                .map(container -> container.name() + " " + container.requests().cpuMillis() + " "
                        + container.requests().memoryBytes())
                .sorted()
                .toList());
    }

    private static Attempt attempt(Vpa vpa) {
        return new Attempt(Attempt.Kind.RECREATE, vpa.ref().id());
    }

    /** A new target changes nothing about a webhook that does not work. An edit of the VPA asks for another try. */
    private static String circumstances(Vpa vpa) {
        return vpa.ref().uid() + " " + vpa.generation();
    }
}
