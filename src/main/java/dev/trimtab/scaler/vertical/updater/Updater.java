package dev.trimtab.scaler.vertical.updater;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The updater of one VPA. Each command of a plan must be reported before the next plan. Not safe for two threads. */
public final class Updater {
    private static final String ACTION_TOPIC = "disruption";

    private record Shape(@Nullable Ref owner, PodSpec spec, Use use) {
        /** Pods of one VPA differ in their requests, if at all, and the rest of a spec takes long to hash. */
        @Override
        public int hashCode() {
            return Objects.hash(spec.requests(), use);
        }
    }

    /** What a size is worked out for. */
    private enum Use {
        MEASURE,
        REPLACE
    }

    private final UpdaterContext around;
    private final EvictionTolerance tolerance;
    private final Replacements replacements;
    private final InPlace inPlace;
    /** By pod: a write that failed is not tried again within the interval. */
    private final Map<String, PodStep.Wait> resting = new HashMap<>(0);

    /** That of the latest plan, if it has commands, which are yet to be reported. */
    private @Nullable Recovery recovery;

    public Updater(UpdaterContext around) {
        this.around = around;
        this.tolerance = new EvictionTolerance(around.config, around.targets);
        this.replacements = new Replacements(around.config.interval(), around.coordination.outcomes());
        this.inPlace = new InPlace(around, tolerance);
    }

    /** The pods are all of the VPA's that have not finished. */
    public UpdatePlan plan(Vpa vpa, List<Pod> pods, Instant now) {
        replacements.observe(vpa, pods, now);
        List<Pod> live = pods.stream()
                .filter(pod -> pod.bound() && !pod.terminating() && !replacements.isLeaving(pod))
                .toList();
        tolerance.count(live, now);
        inPlace.observe(live, now);
        resting.values().removeIf(wait -> !requireNonNull(wait.until()).isAfter(now));

        Recovery recovering = new Recovery(around.coordination.outcomes(), vpa, pods, now);
        recovering.judge(replacements.anyAwaited() || inPlace.anyRestarting());

        UpdateMode mode = vpa.update().mode();
        Map<Shape, Sized> sizes = new HashMap<>(4);
        BiFunction<Pod, Use, Sized> size =
                (pod, use) -> sizes.computeIfAbsent(new Shape(pod.owner(), pod.spec(), use), _ -> switch (use) {
                    case MEASURE -> around.sizer.due(vpa, mode.resizes() ? pod : around.sizer.replacementOf(pod), pod);
                    case REPLACE -> around.sizer.instead(vpa, around.sizer.replacementOf(pod), pod, false);
                });
        List<PodCandidate> due = live.stream()
                .filter(pod -> (mode.evicts() || mode.resizes()) && !StartupBoost.isOn(pod))
                .flatMap(pod -> PodCandidate.of(pod, size.apply(pod, Use.MEASURE), vpa, around.config, now).stream())
                .sorted(PodCandidate.MOST_URGENT_FIRST)
                .toList();
        if (due.isEmpty() && !replacements.anyAwaited()) {
            replacements.roundEnded();
        }

        PodEvictions evictions = new PodEvictions(around, vpa, pods, tolerance, replacements, recovering, now);
        List<Command> commands = new ArrayList<>();
        List<UpdatePlan.Waiting> waits = new ArrayList<>();
        BiConsumer<Pod, Supplier<PodStep>> take = (pod, next) -> {
            switch (Objects.<PodStep>requireNonNullElseGet(resting.get(pod.uid()), next)) {
                case Command command -> commands.add(command);
                case PodStep.Wait wait -> waits.add(new UpdatePlan.Waiting(pod, wait));
            }
        };
        for (PodCandidate candidate : due) {
            Pod pod = candidate.pod();
            take.accept(
                    pod,
                    () -> next(
                            vpa,
                            candidate,
                            cause -> evictions.consider(pod, size.apply(pod, Use.REPLACE), cause),
                            recovering,
                            now));
        }
        live.stream()
                .filter(StartupBoost::isOn)
                .forEach(pod -> take.accept(pod, () -> inPlace.endBoost(vpa, pod, recovering, now)));
        evictions.publishNeeds();
        Sized.Cap cap = pods.stream()
                .filter(pod -> !pod.terminating())
                .min(Comparator.comparing(Pod::key))
                .flatMap(pod -> size.apply(pod, Use.REPLACE).caps().stream().findFirst())
                .orElse(null);
        recovery = commands.isEmpty() ? null : recovering;
        return new UpdatePlan(commands, waits, cap, live.size());
    }

    /** Gives back what a command that did not happen was charged. {@code now} is the time of its plan. */
    public List<Decision> report(Vpa vpa, Command command, Command.Result result, Instant now) {
        if (around.observing) {
            return imagine(vpa, command, now);
        }
        Pod pod = command.pod();
        if (command instanceof Command.Resize resize) {
            inPlace.report(resize, result, now);
        }
        if (result instanceof Command.Result.Done) {
            if (command instanceof Command.Evict || PodResizes.restarts(pod.spec(), command.spec())) {
                requireNonNull(recovery).expect(command);
            }
        } else {
            tolerance.refund(pod, now);
            if (command instanceof Command.Evict) {
                replacements.cancel(vpa, pod);
                around.rooms.release(pod);
                around.rate.giveBack();
                around.coordination.disruptions().refund(pod);
            }
        }
        return switch (result) {
            case Command.Result.Done _ -> announce(vpa, command, now);
            case Command.Result.Withheld _ -> List.of();
            case Command.Result.Failed(String problem, Reason reason) -> rest(pod, reason, problem, now);
            case Command.Result.Refused refused ->
                command instanceof Command.Evict
                        ? rest(pod, VerticalReason.WRITE_REFUSED, refused.problem(), now)
                        : List.of();
        };
    }

    /** The VPA has gone, or is no longer ours to act on. */
    public void close(Ref vpa) {
        around.rooms.releaseAll(vpa.key());
        around.coordination.expectations().withdraw(vpa.id());
    }

    private PodStep next(
            Vpa vpa, PodCandidate candidate, Function<String, PodStep> evict, Recovery recovering, Instant now) {
        if (!candidate.meets(vpa.update().requirements())) {
            return new PodStep.Wait(
                    VerticalReason.EVICTION_REQUIREMENTS_NOT_MET,
                    "its target does not move as evictionRequirements demand",
                    null);
        }
        return vpa.update().mode().resizes()
                ? inPlace.consider(vpa, candidate, evict, recovering, now)
                : evict.apply(candidate.cause());
    }

    private List<Decision> rest(Pod pod, Reason reason, String problem, Instant now) {
        resting.put(pod.uid(), new PodStep.Wait(reason, problem, now.plus(around.config.interval())));
        return List.of();
    }

    private static List<Decision> imagine(Vpa vpa, Command command, Instant now) {
        String message = (command instanceof Command.Evict ? "Would evict pod " : "Would resize pod ")
                + command.pod().key().name() + " to give it " + command.spec().requests() + ": " + command.cause();
        return announce(vpa, command, now).stream()
                .map(decision -> decision.saying(message))
                .toList();
    }

    /** One Event on the pod and one on the VPA, with upstream's reasons and, for the pod, its words. */
    private static List<Decision> announce(Vpa vpa, Command command, Instant now) {
        Pod pod = command.pod();
        boolean evicted = command instanceof Command.Evict;
        Action action = evicted ? Action.EVICT : Action.RESIZE;
        if (command instanceof Command.Evict evict && evict.surge() != null) {
            String message = "Started a pod with " + command.spec().requests() + ", which replaces "
                    + pod.key().name() + " once it is Ready: " + command.cause();
            return Stream.of(
                            Decision.of(now, Scaler.VERTICAL, pod.ref(), action, CommonReason.SURGE_STARTED, message),
                            vpa.decision(now, ACTION_TOPIC, action, CommonReason.SURGE_STARTED, message))
                    .map(decision -> decision.with("from", pod.spec().requests())
                            .with("to", command.spec().requests())
                            .asEvent())
                    .toList();
        }
        Decision onPod = Decision.of(
                now,
                Scaler.VERTICAL,
                pod.ref(),
                action,
                evicted ? VerticalReason.EVICTED_BY_VPA : VerticalReason.IN_PLACE_RESIZED_BY_VPA,
                evicted
                        ? "Pod was evicted by VPA Updater to apply resource recommendation."
                        : "Pod was resized in place by VPA Updater.");
        Decision onVpa = vpa.decision(
                now,
                ACTION_TOPIC,
                action,
                evicted ? VerticalReason.EVICTED_POD : VerticalReason.RESIZED_POD,
                (evicted ? "Evicted pod " : "Resized pod ") + pod.key().name() + " to give it "
                        + command.spec().requests() + ": " + command.cause());
        return Stream.of(onPod, evicted ? onVpa.asEvent() : onVpa)
                .map(decision -> decision.with("from", pod.spec().requests())
                        .with("to", command.spec().requests()))
                .map(decision -> decision.subject().equals(pod.ref()) ? decision.asEvent() : decision)
                .toList();
    }
}
