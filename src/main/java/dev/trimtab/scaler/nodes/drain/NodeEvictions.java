package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.coordination.Surges;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Empties one node, band by band. Within a band no pod waits for another. */
final class NodeEvictions {
    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final Duration HEADROOM = Duration.ofSeconds(30);

    /** Longer than any charge lasts, so that only a budget that others keep spent ends a drain. */
    private static final Duration BUDGET_PATIENCE = Duration.ofMinutes(15);

    private static final class Evictee {
        final Pod pod;

        /** Otherwise it gets one try, and is not waited for. */
        final boolean required;

        Instant nextTry = Instant.MIN;

        @Nullable
        Instant firstRefusal;

        @Nullable
        Instant evicted;

        String waitsFor = "";
        boolean tried;
        boolean surged;
        boolean seenSurging;

        Evictee(Pod pod, boolean required) {
            this.pod = pod;
            this.required = required;
        }
    }

    private final DrainContext context;
    private final Node node;
    private final DeletionBatch batch;
    private final SequencedMap<DrainConfig.Band, List<Evictee>> bands =
            new TreeMap<>(Comparator.comparingInt(DrainConfig.Band::priority));

    private final Set<String> planned;

    /** Those that we evicted, and that need another node. */
    private final List<Pod> moved = new ArrayList<>();

    /** A consolidation packs tightly, and has counted on the scheduler seeing its pods one by one, in a certain order. */
    private final boolean oneByOne;

    private Instant lastProgress;

    NodeEvictions(DrainContext context, Removal removal, DeletionBatch batch, PodsToDrain podsToDrain, Instant now) {
        this.context = context;
        this.node = removal.node();
        this.oneByOne = removal.cause() == Removal.Cause.CONSOLIDATED;
        this.batch = batch;
        this.lastProgress = now;
        this.planned = podsToDrain.moving().stream().map(Pod::uid).collect(Collectors.toSet());
        DrainConfig config = context.config();
        boolean daemons = podsToDrain.empty() ? config.evictDaemonsOfEmpty() : config.evictDaemonsOfOccupied();
        List<String> order = oneByOne ? List.copyOf(removal.moving()) : List.of();
        podsToDrain.moving().stream()
                .sorted(Comparator.comparingInt(pod -> order.indexOf(pod.uid())))
                .forEach(pod -> add(pod, true));
        podsToDrain.leaving().forEach(pod -> add(pod, true).evicted = now);
        podsToDrain.expendable().forEach(pod -> add(pod, false));
        podsToDrain.daemons().stream().filter(pod -> evictsDaemon(pod, daemons)).forEach(pod -> add(pod, false));
    }

    /** Evicts what is due, and returns what is waited for: nothing once the node is empty. Throws if it never will be. */
    Optional<Decision> advance(NodeApi api, Instant now, Consumer<Decision> report) {
        checkNoneCameBack(now);
        boolean placing = context.outcomes().awaitingPlace(moved, now).isPresent();
        int movedBefore = moved.size();
        List<Node> doomed = goingFirst();
        while (!bands.isEmpty()) {
            DrainConfig.Band band = bands.firstEntry().getKey();
            List<Evictee> left = bands.firstEntry().getValue();
            left.removeIf(evictee -> gone(evictee.pod, now));
            // The node's agents stay for as long as a pod that is being replaced still serves.
            boolean serving = left.stream().anyMatch(this::servesUntilReplaced);
            for (Evictee evictee : left) {
                checkNotGivenBack(evictee);
                if (evictee.evicted == null
                        && (evictee.required ? oneByOne && (placing || moved.size() > movedBefore) : serving)) {
                    evictee.waitsFor = "waits for the pods before it";
                } else if (evictee.evicted == null && !evictee.nextTry.isAfter(now)) {
                    evictee.tried = true;
                    doomed.stream()
                            .filter(other -> evictee.required && DrainMarks.toleratedBy(evictee.pod, other))
                            .findFirst()
                            .ifPresentOrElse(
                                    other -> await(
                                            evictee,
                                            "tolerates the taint of node " + other.name() + ", which must go first",
                                            now),
                                    () -> evict(evictee, band, api, now, report));
                }
            }
            left.removeIf(evictee -> !evictee.required && evictee.tried);
            left.forEach(evictee -> checkPatience(evictee, band, now));
            if (!left.isEmpty()) {
                Evictee slowest = left.stream()
                        .filter(evictee -> evictee.evicted == null && evictee.required)
                        .findFirst()
                        .orElse(left.getFirst());
                String waitsFor = slowest.evicted == null
                        ? slowest.waitsFor
                        : slowest.seenSurging ? "is being replaced" : "is terminating";
                return Optional.of(DrainReport.waiting(node, "Draining: pod " + slowest.pod.key() + " " + waitsFor, now)
                        .with("podsLeft", left.size())
                        .about(slowest.pod.ref()));
            }
            bands.pollFirstEntry();
        }
        // Until they have a node, this one may be the only place for them.
        return context.outcomes()
                .awaitingPlace(moved, now)
                .map(pod -> DrainReport.waiting(
                        node,
                        "The node is empty, and waits until the replacement of pod " + pod.key() + " has another",
                        now));
    }

    /** Whose fault it is if the drain ends here. */
    private Abort.Blame blame() {
        return moved.isEmpty() ? Abort.Blame.NODE : Abort.Blame.PODS;
    }

    private void checkNoneCameBack(Instant now) {
        for (Pod pod : context.view().podsOn(node.name())) {
            if (context.rules().needsPlace(pod)
                    && !planned.contains(pod.uid())
                    && moved.stream()
                            .anyMatch(gone -> pod.owner() != null && Objects.equals(gone.owner(), pod.owner()))) {
                String why = "pod " + pod.key() + " has come back to the node in place of one that was evicted";
                context.outcomes().cameBack(pod, why, now);
                throw new Abort(why, Abort.Blame.PODS);
            }
        }
    }

    private boolean servesUntilReplaced(Evictee evictee) {
        return evictee.required
                && current(evictee.pod)
                        .filter(pod -> pod.live()
                                && (evictee.surged
                                        || pod.surging()
                                        || context.rules().eviction(pod).surge()))
                        .isPresent();
    }

    private void checkNotGivenBack(Evictee evictee) {
        boolean surging = current(evictee.pod)
                .map(pod -> pod.surging() || pod.terminating())
                .orElse(true);
        if (evictee.seenSurging && !surging) {
            throw new Abort("pod " + evictee.pod.key() + " has been given back to its ReplicaSet", Abort.Blame.NOBODY);
        }
        evictee.seenSurging |= current(evictee.pod).filter(Pod::surging).isPresent();
    }

    private void evict(Evictee evictee, DrainConfig.Band band, NodeApi api, Instant now, Consumer<Decision> report) {
        Pod pod = current(evictee.pod).orElse(evictee.pod);
        if (pod.surging()) {
            // The answer to our write was lost, or the vertical scaler was first.
            evictee.evicted = now;
            return;
        }
        Abort.ifBraked(context.brakes());
        Disruption eviction = context.rules().eviction(pod);
        Disruption.Objection objection = evictee.required
                ? context.disruptions().tryCharge(eviction, now).orElse(null)
                : null;
        if (objection != null && objection.reason() != CommonReason.POD_DISRUPTION_BUDGET) {
            await(evictee, objection, now);
            return;
        }
        int placed = context.outcomes().placedLike(pod);
        Optional<String> refusal = objection != null
                ? Optional.of("it " + objection.why())
                : tryEviction(eviction, band.graceOf(pod), api, now);
        if (refusal.isEmpty()) {
            evictee.evicted = now;
            evictee.surged = eviction.surge();
            lastProgress = now;
            if (evictee.required) {
                moved.add(pod);
                context.outcomes().evicted(pod, placed, now);
            }
            report.accept(eviction.surge() ? DrainReport.surged(pod, node, now) : DrainReport.evicted(pod, node, now));
            return;
        }
        evictee.waitsFor = "cannot be evicted: " + refusal.get();
        evictee.nextTry =
                now.plus(Collections.min(List.of(RETRY, context.config().maxEvictionTime())));
        evictee.firstRefusal = Objects.requireNonNullElse(evictee.firstRefusal, now);
        if (evictee.required
                && !evictee.firstRefusal
                        .plus(context.config().maxEvictionTime())
                        .isAfter(now)) {
            report.accept(DrainReport.notEvicted(pod, node, refusal.get(), now));
            throw new Abort("pod " + pod.key() + " " + evictee.waitsFor, blame());
        }
    }

    /** Replacements become Ready in time. An opt-out or a pause that has come since the plan ends the drain. */
    private void await(Evictee evictee, Disruption.Objection objection, Instant now) {
        if (objection.reason() == CommonReason.PAUSED || objection.reason() == CommonReason.OPTED_OUT) {
            throw new Abort("pod " + evictee.pod.key() + " " + objection.why(), Abort.Blame.NOBODY);
        }
        await(evictee, objection.why(), now);
    }

    private void await(Evictee evictee, String why, Instant now) {
        evictee.waitsFor = why;
        if (lastProgress.plus(BUDGET_PATIENCE).isBefore(now)) {
            throw new Abort("pod " + evictee.pod.key() + " " + why, blame());
        }
    }

    /**
     * The nodes that must be gone before a pod that tolerates their taint is evicted: the scheduler likes an empty node,
     * and a deletion cannot be called back. Of two nodes that both have such pods, the first by name goes first.
     */
    private List<Node> goingFirst() {
        return context.view().nodes().all().stream()
                .filter(other -> DrainMarks.ofDrain(other) && !batch.includes(other))
                .filter(other -> other.name().compareTo(node.name()) < 0
                        || context.view().podsOn(other.name()).stream()
                                .noneMatch(
                                        pod -> context.rules().needsPlace(pod) && DrainMarks.toleratedBy(pod, other)))
                .toList();
    }

    private Optional<String> tryEviction(Disruption eviction, Duration grace, NodeApi api, Instant now) {
        Pod pod = eviction.pod();
        try {
            Optional<String> refusal = eviction.surge()
                    ? SurgeMark.begin(context.view(), eviction, grace, now)
                            .map(mark -> api.surge(pod, mark))
                            .orElse(Optional.of("its Deployment has gone"))
                    : api.evict(pod, grace);
            refusal.ifPresent(_ -> context.disruptions().refund(pod));
            return refusal;
        } catch (Failure e) {
            // It may have taken effect, so the charge stays.
            return Optional.of(Objects.toString(e.getMessage()));
        }
    }

    private void checkPatience(Evictee evictee, DrainConfig.Band band, Instant now) {
        Duration patience = band.patienceWith(evictee.pod)
                .plus(HEADROOM)
                .plus(evictee.seenSurging ? Surges.PATIENCE.multipliedBy(2) : Duration.ZERO);
        if (evictee.evicted != null && evictee.evicted.plus(patience).isBefore(now)) {
            throw new Abort(
                    "pod " + evictee.pod.key() + " has not ended within " + Durations.format(patience), blame());
        }
    }

    /** The view may be wrong here, since the pods are read afresh before the machine is deleted. */
    private boolean gone(Pod pod, Instant now) {
        return current(pod).filter(found -> !DrainRules.over(found, now)).isEmpty();
    }

    private Optional<Pod> current(Pod pod) {
        return context.view().pods().get(pod.key()).filter(found -> found.uid().equals(pod.uid()));
    }

    private Evictee add(Pod pod, boolean required) {
        Evictee evictee = new Evictee(pod, required);
        bands.computeIfAbsent(context.config().bandOf(pod), _ -> new ArrayList<>())
                .add(evictee);
        return evictee;
    }

    private static boolean evictsDaemon(Pod pod, boolean byDefault) {
        return switch (pod.annotations().getOrDefault("cluster-autoscaler.kubernetes.io/enable-ds-eviction", "")) {
            case "true" -> true;
            case "false" -> false;
            default -> byDefault;
        };
    }
}
