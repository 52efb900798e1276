package dev.trimtab.vertical.updater;

import static java.util.Objects.requireNonNull;

import dev.trimtab.model.Container;
import dev.trimtab.model.Pod;
import dev.trimtab.model.PodSpec;
import dev.trimtab.vertical.policy.StartupBoost;
import dev.trimtab.vertical.policy.VerticalReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows one VPA's evictions until their replacements appear. A registered webhook does not prove that pods are sized,
 * so one pod goes first, and if it comes back unchanged the rest stay.
 */
final class Replacements {
    private static final int INTERVALS_BEFORE_ANOTHER_TRY = 12;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** The replacement is unchanged if it has the old requests, or the template's where those were to be changed. */
    private record Awaited(Pod evicted, PodSpec template, PodSpec expected, Instant since) {}

    private final Duration interval;
    private final List<Awaited> awaited = new ArrayList<>(0);
    private final Set<String> leaving = new HashSet<>(0);
    private Set<String> known = Set.of();
    private boolean proven;
    private Step.@Nullable Wait failure;

    Replacements(Duration interval) {
        this.interval = interval;
    }

    /** Takes in all of the VPA's pods, also those that are unscheduled or being deleted. */
    void observe(List<Pod> pods, Instant now) {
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
        awaited.removeIf(entry -> !present.contains(entry.evicted().uid())
                && entry.since().plus(LONGEST_WAIT).isBefore(now));
        known = present;
    }

    /** Whether we have evicted it, though the view may not show that yet. */
    boolean isLeaving(Pod pod) {
        return leaving.contains(pod.uid());
    }

    boolean anyAwaited() {
        return !awaited.isEmpty();
    }

    Optional<Step.Wait> failure(Instant now) {
        return Optional.ofNullable(failure)
                .filter(wait -> requireNonNull(wait.until()).isAfter(now));
    }

    Optional<Step.Wait> awaitingProof(boolean oneAtATime) {
        return awaited.isEmpty() || (proven && !oneAtATime)
                ? Optional.empty()
                : Step.Wait.because(
                        VerticalReason.AWAITING_REPLACEMENT,
                        "the replacement of "
                                + awaited.getFirst().evicted().key().name()
                                + " must first show that it is given its size");
    }

    void expect(Pod evicted, PodSpec template, PodSpec expected, List<Pod> pods, Instant now) {
        if (awaited.isEmpty()) {
            known = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        }
        awaited.add(new Awaited(evicted, template, expected, now));
        leaving.add(evicted.uid());
    }

    void cancel(Pod pod) {
        awaited.removeIf(entry -> entry.evicted().uid().equals(pod.uid()));
        leaving.remove(pod.uid());
    }

    /** No pod is due any more. The next round, perhaps weeks away, needs its own proof. */
    void roundEnded() {
        proven = false;
        failure = null;
    }

    static boolean sameRequests(List<Container> containers, PodSpec other) {
        return containers.stream()
                .allMatch(container -> other.container(container.name())
                        .filter(it -> it.requests().equals(container.requests()))
                        .isPresent());
    }

    private void judge(Awaited entry, Pod replacement, Instant now) {
        List<Container> got = replacement.spec().containers();
        proven = StartupBoost.isOn(replacement)
                || sameRequests(got, entry.expected())
                || !(sameRequests(got, entry.evicted().spec()) || sameRequests(got, entry.template()));
        if (!proven) {
            failure = new Step.Wait(
                    VerticalReason.REPLACEMENT_UNCHANGED,
                    replacement.key().name() + " replaced an evicted pod, and requests "
                            + replacement.spec().requests() + " instead of "
                            + entry.expected().requests()
                            + "; either the API server cannot reach our webhook, or a later webhook undoes its change",
                    now.plus(interval.multipliedBy(INTERVALS_BEFORE_ANOTHER_TRY)));
        }
    }
}
