package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.QosClass;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Resizes one VPA's pods where they run, and ends their startup boosts. */
final class InPlace {
    /** A kubelet that shows no restart by then has made none. */
    private static final Duration TIME_TO_RESTART = Duration.ofMinutes(1);

    private record Restart(Command.Resize command, Instant sent) {
        /** A pod can show its new size a moment before it stops being Ready. */
        boolean over(Pod pod, Instant now) {
            boolean restarted =
                    !Objects.equals(pod.status().ready(), command.pod().status().ready())
                            || restarts(pod) > restarts(command.pod())
                            || !sent.plus(TIME_TO_RESTART).isAfter(now);
            return restarted
                    && pod.ready()
                    && !PodResizes.signalled(pod)
                    && command.spec().running().stream()
                            .allMatch(container -> container.requests().equals(PodCandidate.running(pod, container)));
        }

        private static int restarts(Pod pod) {
            return pod.status().containers().stream()
                    .mapToInt(PodStatus.ContainerStatus::restarts)
                    .sum();
        }
    }

    private final UpdaterContext around;
    private final EvictionTolerance tolerance;
    private final PodResizes resizes = new PodResizes();
    /** Pods whose resize restarts a container, and so counts as a disruption until they are Ready with the new size. */
    private final Map<String, Restart> restarting = new HashMap<>(0);

    InPlace(UpdaterContext around, EvictionTolerance tolerance) {
        this.around = around;
        this.tolerance = tolerance;
    }

    void observe(List<Pod> live, Instant now) {
        resizes.observe(live, now);
        if (restarting.isEmpty()) {
            return;
        }
        Map<String, Pod> byUid = live.stream().collect(Collectors.toMap(Pod::uid, pod -> pod));
        restarting.values().removeIf(restart -> {
            Pod pod = byUid.get(restart.command().pod().uid());
            boolean back = pod != null && restart.over(pod, now);
            if (back) {
                around.coordination.disruptions().refund(restart.command().pod());
            }
            return back || pod == null;
        });
    }

    boolean anyRestarting() {
        return !restarting.isEmpty();
    }

    /** {@code evict} takes over, with the cause, where resizing has failed and the mode allows. */
    PodStep consider(Vpa vpa, PodCandidate candidate, Function<String, PodStep> evict, Recovery recovery, Instant now) {
        Pod pod = candidate.pod();
        boolean mayEvict = vpa.update().mode().evicts();
        if (!mayEvict && !around.config.inPlaceMode()) {
            return new PodStep.Wait(
                    VerticalReason.FEATURE_DISABLED, "mode InPlace needs --feature-gates=InPlace=true", null);
        }
        if (EvictionTolerance.pending(pod)) {
            return new PodStep.Wait(VerticalReason.RESIZE_UNDER_WAY, "it cannot be resized before it runs", null);
        }
        PodSpec wanted = onlyObserved(pod, around.sizer.resized(vpa, pod, pod).spec());
        PodResizes.State state = QosClass.of(wanted) == QosClass.of(pod.spec())
                ? resizes.stateOf(pod, wanted, !mayEvict, now)
                : new PodResizes.State.Failed("a resize cannot change its QoS class");
        return switch (state) {
            case PodResizes.State.Busy(PodStep.Wait wait) -> wait;
            case PodResizes.State.Failed(String why) ->
                mayEvict
                        ? evict.apply(candidate.cause() + ", and " + why)
                        : new PodStep.Wait(VerticalReason.IN_PLACE_RESIZE_SKIPPED, why, null);
            case PodResizes.State.Free _ ->
                wanted.running().equals(pod.spec().running())
                        ? new PodStep.Wait(
                                VerticalReason.RESIZE_UNDER_WAY, "it does not run with the size in its spec yet", null)
                        : resize(vpa, new Command.Resize(pod, wanted, candidate.cause(), false), recovery, now);
        };
    }

    PodStep endBoost(Vpa vpa, Pod pod, Recovery recovery, Instant now) {
        Duration longest = Duration.ZERO;
        List<Container> originals = new ArrayList<>();
        for (Container container : pod.spec().running()) {
            String note = pod.annotations().get(StartupBoost.ANNOTATION_PREFIX + container.name());
            originals.add(note == null ? container : around.originals.restore(container, note));
            Duration own = vpa.boostOf(container.name())
                    .filter(_ -> note != null)
                    .map(StartupBoost::duration)
                    .orElse(Duration.ZERO);
            longest = Collections.max(List.of(longest, own));
        }
        Condition ready = pod.status().ready();
        Instant end = ready != null && ready.isTrue() ? ready.since().plus(longest) : null;
        if (end == null || end.isAfter(now)) {
            return new PodStep.Wait(
                    VerticalReason.STARTUP_BOOST,
                    "it keeps its startup boost until it has been Ready for " + Durations.format(longest),
                    end);
        }
        PodSpec wanted = onlyObserved(
                pod,
                around.sizer
                        .resized(vpa, pod.withSpec(pod.spec().withRunning(originals)), pod)
                        .spec());
        return switch (resizes.stateOf(pod, wanted, true, now)) {
            case PodResizes.State.Busy(PodStep.Wait wait) -> wait;
            case PodResizes.State.Failed(String why) ->
                new PodStep.Wait(VerticalReason.IN_PLACE_RESIZE_SKIPPED, why, null);
            case PodResizes.State.Free _ ->
                resize(vpa, new Command.Resize(pod, wanted, "its startup boost has ended", true), recovery, now);
        };
    }

    void report(Command.Resize command, Command.Result result, Instant now) {
        if (result instanceof Command.Result.Done) {
            resizes.sent(command, now);
            return;
        }
        if (restarting.remove(command.pod().uid()) != null) {
            around.coordination.disruptions().refund(command.pod());
        }
        if (result instanceof Command.Result.Refused refused) {
            resizes.refused(command, refused, now);
        }
    }

    private PodStep resize(Vpa vpa, Command.Resize command, Recovery recovery, Instant now) {
        Pod pod = command.pod();
        boolean restarts = PodResizes.restarts(pod.spec(), command.spec());
        boolean budgeted = !around.config.inPlaceSkipsBudget()
                || pod.spec().running().stream()
                        .anyMatch(container -> !container.restartOnResize().isEmpty());
        Optional<PodStep.Wait> wait = around.brakes(pod, now)
                .filter(_ -> !command.harmless())
                .or(() -> recovery.holds(pod).filter(_ -> restarts))
                // A lone replica would otherwise keep its boost for good.
                .or(() -> budgeted && (restarts || !command.endsBoost())
                        ? tolerance.enoughReplicas(vpa, pod)
                        : Optional.empty())
                .or(() -> budgeted ? tolerance.allows(pod) : Optional.empty())
                .or(() -> restarts
                        ? around.charge(around.disruption(pod, Disruption.Kind.RESTART), now)
                        : Optional.empty());
        if (wait.isPresent()) {
            return wait.get();
        }
        if (budgeted && !around.observing) {
            tolerance.spend(pod, now);
        }
        if (restarts && !around.observing) {
            restarting.put(pod.uid(), new Restart(command, now));
        }
        return command;
    }

    /** A resize changes only containers that the webhook saw, and can remove no request or limit. */
    private static PodSpec onlyObserved(Pod pod, PodSpec sized) {
        List<Container> observed = PodCandidate.observed(pod);
        return pod.spec()
                .withRunning(pod.spec().running().stream()
                        .map(old -> sized.container(old.name())
                                .filter(_ -> observed.contains(old))
                                .map(wanted -> old.withResources(
                                        old.requests().overriddenBy(wanted.requests()),
                                        old.limits().overriddenBy(wanted.limits())))
                                .orElse(old))
                        .toList());
    }
}
