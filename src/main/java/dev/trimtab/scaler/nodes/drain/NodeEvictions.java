package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Disruption;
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

    private Instant lastProgress;

    NodeEvictions(DrainContext context, Node node, DeletionBatch batch, PodsToDrain podsToDrain, Instant now) {
        this.context = context;
        this.node = node;
        this.batch = batch;
        this.lastProgress = now;
        this.planned = podsToDrain.moving().stream().map(Pod::uid).collect(Collectors.toSet());
        DrainConfig config = context.config();
        boolean daemons = podsToDrain.empty() ? config.evictDaemonsOfEmpty() : config.evictDaemonsOfOccupied();
        podsToDrain.moving().forEach(pod -> add(pod, true));
        podsToDrain.leaving().forEach(pod -> add(pod, true).evicted = now);
        podsToDrain.expendable().forEach(pod -> add(pod, false));
        podsToDrain.daemons().stream().filter(pod -> evictsDaemon(pod, daemons)).forEach(pod -> add(pod, false));
    }

    /** Evicts what is due, and returns what is waited for: nothing once the node is empty. Throws if it never will be. */
    Optional<Decision> advance(NodeApi api, Instant now, Consumer<Decision> report) {
        checkNoneCameBack(now);
        context.outcomes().awaitingPlace(moved, now);
        List<Node> doomed = goingFirst();
        while (!bands.isEmpty()) {
            DrainConfig.Band band = bands.firstEntry().getKey();
            List<Evictee> left = bands.firstEntry().getValue();
            left.removeIf(evictee -> gone(evictee.pod, now));
            for (Evictee evictee : left) {
                if (evictee.evicted == null && !evictee.nextTry.isAfter(now)) {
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
            left.removeIf(evictee -> !evictee.required);
            left.forEach(evictee -> checkPatience(evictee, band, now));
            if (!left.isEmpty()) {
                Evictee slowest = left.stream()
                        .filter(evictee -> evictee.evicted == null)
                        .findFirst()
                        .orElse(left.getFirst());
                String waitsFor = slowest.evicted == null ? slowest.waitsFor : "is terminating";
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

    private void evict(Evictee evictee, DrainConfig.Band band, NodeApi api, Instant now, Consumer<Decision> report) {
        Pod pod = current(evictee.pod).orElse(evictee.pod);
        Abort.ifBraked(context.brakes());
        Disruption.Objection objection = evictee.required
                ? context.disruptions()
                        .tryCharge(context.rules().eviction(pod), now)
                        .orElse(null)
                : null;
        if (objection != null && objection.reason() != CommonReason.POD_DISRUPTION_BUDGET) {
            await(evictee, objection, now);
            return;
        }
        int placed = context.outcomes().placedLike(pod);
        Optional<String> refusal =
                objection != null ? Optional.of("it " + objection.why()) : tryEviction(pod, band.graceOf(pod), api);
        if (refusal.isEmpty()) {
            evictee.evicted = now;
            lastProgress = now;
            if (evictee.required) {
                moved.add(pod);
                context.outcomes().evicted(pod, placed, now);
            }
            report.accept(DrainReport.evicted(pod, node, now));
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

    private Optional<String> tryEviction(Pod pod, Duration grace, NodeApi api) {
        try {
            Optional<String> refusal = api.evict(pod, grace);
            refusal.ifPresent(_ -> context.disruptions().refund(pod));
            return refusal;
        } catch (Failure e) {
            // It may have taken effect, so the charge stays.
            return Optional.of(Objects.toString(e.getMessage()));
        }
    }

    private void checkPatience(Evictee evictee, DrainConfig.Band band, Instant now) {
        Duration patience = band.patienceWith(evictee.pod).plus(HEADROOM);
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
