package dev.trimtab.scaler.vertical.updater;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.coordination.Expectations;
import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.coordination.Surges;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.vertical.admission.LimitRanges;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The gates that stand between a pod that is due and its eviction, for one pass. The first that waits is the reason. */
final class PodEvictions {
    private static final Duration SHORTEST_EXPECTATION = Duration.ofMinutes(2);

    /** Room for a pod of this spec, beside the old one or in its place. */
    private record Sought(PodSpec spec, boolean beside) {}

    private final UpdaterContext around;
    private final Vpa vpa;
    private final List<Pod> pods;
    private final EvictionTolerance tolerance;
    private final Replacements replacements;
    private final Instant now;
    private final Recovery recovery;
    private final Supplier<DisruptionGate> gate;
    /** By controller, a refusal that holds for all of its Ready pods. */
    private final Map<Ref, Optional<PodStep.Wait>> shortOfPods = new HashMap<>();
    /** Pods of one size get one answer, which is costly to find. */
    private final Map<PodSpec, Optional<PodStep.Wait>> admissions = new HashMap<>();

    private final Map<Sought, String> withoutRoom = new HashMap<>();
    private final boolean settling;
    private @Nullable Pod needsNode;

    PodEvictions(
            UpdaterContext around,
            Vpa vpa,
            List<Pod> pods,
            EvictionTolerance tolerance,
            Replacements replacements,
            Recovery recovery,
            Instant now) {
        this.recovery = recovery;
        this.gate = Suppliers.memoize(() -> around.coordination.disruptions().gate(now));
        this.around = around;
        this.vpa = vpa;
        this.pods = pods;
        this.tolerance = tolerance;
        this.replacements = replacements;
        this.now = now;
        this.settling = replacements.anyAwaited()
                || pods.stream().anyMatch(pod -> !pod.bound() && !pod.terminating() && !pod.unschedulable());
        if (!settling) {
            around.rooms.releaseAll(vpa.key());
        }
    }

    /** Where no node has room for one pod more, a workload that can spare a pod goes without a surge. */
    PodStep consider(Pod pod, Sized sized, String cause) {
        if (around.coordination.maySurge(pod)) {
            Pod needed = needsNode;
            PodStep step = consider(
                    new Disruption(pod, Disruption.Kind.RECREATE, around.config.evictionTolerance(), true),
                    sized,
                    cause);
            if (!(step instanceof PodStep.Wait wait && wait.reason() == VerticalReason.NO_ROOM)
                    || pods.stream().filter(Pod::serves).count() < 2) {
                return step;
            }
            needsNode = needed;
        }
        return consider(around.disruption(pod, Disruption.Kind.RECREATE), sized, cause);
    }

    private PodStep consider(Disruption eviction, Sized sized, String cause) {
        Pod pod = eviction.pod();
        Pod template = around.sizer.replacementOf(pod);
        Optional<PodStep.Wait> wait = differs(pod, sized)
                .or(() -> around.brakes(pod, now))
                .or(() -> gate.get().veto(eviction).map(PodStep.Wait::of))
                .or(() -> around.webhookProblem
                        .get()
                        .map(why -> new PodStep.Wait(VerticalReason.WEBHOOK_NOT_REGISTERED, why, null)))
                .or(() -> replacements.failure(vpa, now))
                .or(() -> recovery.holds(pod))
                .or(() -> failedSurge(pod))
                .or(() -> eviction.surge() && vpa.update().minReplicas() == null
                        ? Optional.empty()
                        : tolerance.enoughReplicas(vpa, pod))
                .or(() -> admissions.computeIfAbsent(pod.spec(), _ -> admitted(pod, template, sized)))
                .or(() -> replacements.awaitingProof(
                        !around.view.quotasIn(vpa.key().namespace()).isEmpty()))
                .or(() -> tolerance.allows(pod))
                .or(() -> gate.get().budget(eviction).map(PodStep.Wait::of))
                .or(() -> spared(eviction))
                .or(() -> reserveRoom(eviction, template))
                .or(() -> charge(eviction));
        if (wait.isPresent()) {
            around.rooms.release(pod);
            return wait.get();
        }
        Command command = new Command.Evict(
                pod,
                sized.spec(),
                cause,
                eviction.surge()
                        ? SurgeMark.begin(around.view, eviction, pod.spec().terminationGrace(), now)
                                .orElse(null)
                        : null);
        if (around.observing) {
            around.rooms.release(pod);
            return command;
        }
        tolerance.spend(pod, now);
        gate.get().assumeLeaving(pod);
        shortOfPods.clear();
        replacements.expect(vpa, pod, template.spec(), sized.spec(), pods, now);
        return command;
    }

    /** Asks the node scaler for room, for one pod at a time: each that moves frees room for the next. */
    void publishNeeds() {
        Expectations expectations = around.coordination.expectations();
        if (needsNode == null) {
            expectations.withdraw(vpa.ref().id());
            return;
        }
        Duration life = Collections.max(
                List.of(SHORTEST_EXPECTATION, around.config.interval().multipliedBy(3)));
        expectations.publish(new ExpectedPods(vpa.ref(), ExpectedPods.Cause.RESIZE, needsNode, 1, now.plus(life)));
    }

    private Optional<PodStep.Wait> failedSurge(Pod pod) {
        return around.view
                .workloadOf(pod)
                .flatMap(workload -> around.coordination
                        .outcomes()
                        .holding(Surges.attempt(Disruption.Kind.RECREATE, workload.id()), "", now))
                .map(setback -> new PodStep.Wait(
                        CommonReason.FAILED_BEFORE, "an earlier update " + setback.describe(), setback.until()));
    }

    private static Optional<PodStep.Wait> differs(Pod pod, Sized sized) {
        boolean same = PodCandidate.observed(pod).stream()
                .allMatch(container -> sized.spec()
                        .container(container.name())
                        .orElse(container)
                        .requests()
                        .equals(PodCandidate.running(pod, container)));
        return same
                ? PodStep.Wait.because(
                        VerticalReason.REPLACEMENT_IDENTICAL, "its replacement would have the same requests")
                : Optional.empty();
    }

    private Optional<PodStep.Wait> admitted(Pod pod, Pod template, Sized sized) {
        Optional<String> quota = sized.cappedBy(VerticalReason.CAPPED_BY_QUOTA)
                .map(Sized.Cap::message)
                .or(() -> around.sizer.quotas(vpa, template, pod).refusal(sized.spec()))
                .or(() -> cutWhileOldPodEnds(pod, template));
        if (quota.isPresent()) {
            return PodStep.Wait.because(
                    VerticalReason.QUOTA_EXCEEDED,
                    "its replacement could not have the recommended size: " + quota.get());
        }
        return LimitRanges.in(around.view, pod.key().namespace())
                .refusal(sized.spec())
                .flatMap(why -> PodStep.Wait.because(
                        VerticalReason.REPLACEMENT_REFUSED, "its replacement would be refused: " + why));
    }

    /** A ReplicaSet replaces a pod at once, while the quota still counts the old one. */
    private Optional<String> cutWhileOldPodEnds(Pod pod, Pod template) {
        if (!Set.of("ReplicaSet", "ReplicationController", "Job")
                .contains(requireNonNull(pod.owner()).kind())) {
            return Optional.empty();
        }
        Sized beside = around.sizer.instead(vpa, template, null, false);
        return beside.cappedBy(VerticalReason.CAPPED_BY_QUOTA)
                .filter(_ -> around.sizer
                        .quotas(vpa, template, null)
                        .refusal(beside.spec())
                        .isEmpty())
                .map(cap -> cap.message() + ", and counts the old pod until it has ended");
    }

    /** Counting Ready pods once for each pod that waits would take the square of their number. */
    private Optional<PodStep.Wait> spared(Disruption eviction) {
        if (eviction.surge()) {
            return gate.get().tooFewReady(eviction).map(PodStep.Wait::of);
        }
        return eviction.pod().serves()
                ? shortOfPods.computeIfAbsent(
                        requireNonNull(eviction.pod().owner()),
                        _ -> gate.get().tooFewReady(eviction).map(PodStep.Wait::of))
                : Optional.empty();
    }

    private Optional<PodStep.Wait> reserveRoom(Disruption eviction, Pod template) {
        Pod pod = eviction.pod();
        if (!around.sizer.config().fitNodes()) {
            return Optional.empty();
        }
        Pod replacement =
                template.withSpec(around.sizer.instead(vpa, template, pod, true).spec());
        if (NodeReservations.grows(pod, replacement.spec()) && pods.stream().anyMatch(Pod::unschedulable)) {
            return PodStep.Wait.because(VerticalReason.NO_ROOM, "another of the workload's pods is waiting for a node");
        }
        if (around.nodes.othersAddNodeFor(replacement)) {
            return Optional.empty();
        }
        Sought size = new Sought(replacement.spec(), eviction.surge());
        Optional<String> why = around.rooms.reserve(vpa.key(), eviction, replacement, withoutRoom.get(size), now);
        if (why.isEmpty()) {
            return Optional.empty();
        }
        withoutRoom.put(size, why.get());
        if (settling || replacements.anyAwaited()) {
            return PodStep.Wait.because(
                    VerticalReason.AWAITING_REPLACEMENT,
                    "the room that there is has been promised to other replacements");
        }
        Optional<String> group = around.nodes.groupFor(replacement);
        if (group.isPresent() && needsNode == null) {
            needsNode = replacement;
        }
        return PodStep.Wait.because(
                VerticalReason.NO_ROOM,
                "no node has room for a replacement with " + replacement.requests() + ": " + why.get()
                        + group.map(name -> "; " + name + " could add one that has, and has been asked to")
                                .orElse(""));
    }

    private Optional<PodStep.Wait> charge(Disruption eviction) {
        return around.observing
                ? Optional.empty()
                : around.rate.tryTake(now).or(() -> {
                    Optional<PodStep.Wait> spent = around.charge(eviction, now);
                    spent.ifPresent(_ -> around.rate.giveBack());
                    return spent;
                });
    }
}
