package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one VPA's resizes in place: those that the view does not show yet, those that stall, and those refused. */
final class PodResizes {
    private static final Duration LONGEST_DEFERRAL = Duration.ofMinutes(5);
    private static final Duration LONGEST_RESIZE = Duration.ofHours(1);
    private static final Duration LONGEST_WATCH_LAG = Duration.ofMinutes(1);
    private static final Duration BEFORE_ANOTHER_TRY = Duration.ofMinutes(10);

    /** Where a pod stands. */
    sealed interface State {
        /** It may be patched. */
        record Free() implements State {}

        record Busy(PodStep.Wait reason) implements State {}

        /** Resizing has failed, so only an eviction can help. */
        record Failed(String why) implements State {}
    }

    private record Sent(Command.Resize command, Instant time) {}

    private record Refusal(PodSpec spec, Command.Result.Refused answer, Instant time) {}

    private record Signal(String name, Instant firstSeen) {}

    private final Map<String, Sent> sent = new HashMap<>(0);
    private final Map<String, Refusal> refused = new HashMap<>(0);
    private final Map<String, Signal> signals = new HashMap<>(0);

    void observe(List<Pod> pods, Instant now) {
        if (sent.isEmpty() && refused.isEmpty() && signals.isEmpty()) {
            return;
        }
        Map<String, Pod> byUid = pods.stream().collect(Collectors.toMap(Pod::uid, pod -> pod));
        refused.keySet().retainAll(byUid.keySet());
        signals.keySet().removeIf(uid -> !byUid.containsKey(uid) || !signalled(byUid.get(uid)));
        sent.values().removeIf(entry -> {
            Pod pod = byUid.get(entry.command().pod().uid());
            return pod == null
                    || entry.time().plus(LONGEST_WATCH_LAG).isBefore(now)
                    || (pod.spec().running().equals(entry.command().spec().running()) && !StartupBoost.isOn(pod));
        });
    }

    void sent(Command.Resize command, Instant now) {
        sent.put(command.pod().uid(), new Sent(command, now));
        signals.remove(command.pod().uid());
    }

    void refused(Command.Resize command, Command.Result.Refused answer, Instant now) {
        refused.put(command.pod().uid(), new Refusal(command.spec(), answer, now));
    }

    /** With {@code retry}, as when no eviction can follow, a size that differs from the one that failed is tried too. */
    State stateOf(Pod pod, PodSpec wanted, boolean retry, Instant now) {
        if (sent.containsKey(pod.uid())) {
            return busy("its resize has just been sent", null);
        }
        Refusal refusal = refused.get(pod.uid());
        if (refusal != null && stands(refusal, wanted, now)) {
            return new State.Failed(
                    "the API server refused the resize: " + refusal.answer().problem());
        }
        Condition pending = pod.status().resizePending();
        Condition progress = pod.status().resizeInProgress();
        if (pending != null && pending.isTrue()) {
            if (retry && anyLower(wanted, pod.spec())) {
                return new State.Free();
            }
            return pending.reason().equals("Deferred")
                    ? waitAtMost(pod, "is deferred until its node has room", LONGEST_DEFERRAL, now)
                    : new State.Failed(
                            "the kubelet reports the resize as " + pending.reason() + ": " + pending.message());
        }
        if (progress != null && progress.isTrue()) {
            if (progress.reason().isEmpty() && progress.message().isEmpty()) {
                return waitAtMost(pod, "is in progress", LONGEST_RESIZE, now);
            }
            // An error may pass, and says nothing about what the node can hold.
            return retry && !wanted.running().equals(pod.spec().running())
                    ? new State.Free()
                    : new State.Failed("the kubelet could not resize it: " + progress.message());
        }
        return new State.Free();
    }

    static boolean signalled(Pod pod) {
        return Stream.of(pod.status().resizePending(), pod.status().resizeInProgress())
                .anyMatch(condition -> condition != null && condition.isTrue());
    }

    /** Whether some request or limit falls. */
    static boolean shrinks(PodSpec from, PodSpec to) {
        return anyLower(to, from) || anyLower(to, from, Container::limits);
    }

    static boolean restarts(PodSpec from, PodSpec to) {
        return from.running().stream().anyMatch(old -> {
            Container resized = to.container(old.name()).orElse(old);
            return old.restartOnResize().stream()
                    .anyMatch(name -> !old.requests()
                            .orZero(name)
                            .equals(resized.requests().orZero(name)));
        });
    }

    private static boolean stands(Refusal refusal, PodSpec wanted, Instant now) {
        return refusal.answer().beyondNode()
                ? !anyLower(wanted, refusal.spec())
                : refusal.time().plus(BEFORE_ANOTHER_TRY).isAfter(now);
    }

    private static boolean anyLower(PodSpec one, PodSpec than) {
        return anyLower(one, than, Container::requests);
    }

    private static boolean anyLower(PodSpec one, PodSpec than, Function<Container, Resources> amounts) {
        return one.running().stream()
                .anyMatch(container -> ContainerPolicy.RESOURCES.stream()
                        .anyMatch(name -> amounts.apply(container)
                                        .orZero(name)
                                        .compareTo(amounts.apply(than.container(container.name())
                                                        .orElse(container))
                                                .orZero(name))
                                < 0));
    }

    private State waitAtMost(Pod pod, String signal, Duration longest, Instant now) {
        Signal seen = signals.compute(
                pod.uid(), (_, old) -> old != null && old.name().equals(signal) ? old : new Signal(signal, now));
        Instant deadline = seen.firstSeen().plus(longest);
        return deadline.isAfter(now)
                ? busy("its resize " + signal, deadline)
                : new State.Failed("its resize " + signal + " after more than " + Durations.format(longest));
    }

    private static State busy(String why, @Nullable Instant until) {
        return new State.Busy(new PodStep.Wait(VerticalReason.RESIZE_UNDER_WAY, why, until));
    }
}
