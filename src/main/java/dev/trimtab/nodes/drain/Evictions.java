package dev.trimtab.nodes.drain;

import dev.trimtab.decision.Decision;
import dev.trimtab.model.Durations;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Node;
import dev.trimtab.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Empties one node, band by band. Within a band no pod waits for another. */
final class Evictions {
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
    private final SequencedMap<DrainConfig.Band, List<Evictee>> bands =
            new TreeMap<>(Comparator.comparingInt(DrainConfig.Band::priority));

    private Instant lastProgress;

    Evictions(DrainContext context, Node node, Occupants occupants, Instant now) {
        this.context = context;
        this.node = node;
        this.lastProgress = now;
        DrainConfig config = context.config();
        boolean daemons = occupants.empty() ? config.evictDaemonsOfEmpty() : config.evictDaemonsOfOccupied();
        occupants.moving().forEach(pod -> add(pod, true));
        occupants.leaving().forEach(pod -> add(pod, true).evicted = now);
        occupants.expendable().forEach(pod -> add(pod, false));
        occupants.daemons().stream().filter(pod -> evictsDaemon(pod, daemons)).forEach(pod -> add(pod, false));
    }

    /** Evicts what is due, and returns what is waited for: nothing once the node is empty. Throws if it never will be. */
    Optional<Decision> advance(NodeApi api, Instant now, Consumer<Decision> report) {
        while (!bands.isEmpty()) {
            DrainConfig.Band band = bands.firstEntry().getKey();
            List<Evictee> left = bands.firstEntry().getValue();
            left.removeIf(evictee -> gone(evictee.pod, now));
            for (Evictee evictee : left) {
                if (evictee.evicted == null && !evictee.nextTry.isAfter(now)) {
                    evict(evictee, band, api, now, report);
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
        return Optional.empty();
    }

    private void evict(Evictee evictee, DrainConfig.Band band, NodeApi api, Instant now, Consumer<Decision> report) {
        Pod pod = evictee.pod;
        Abort.ifBraked(context.brakes());
        if (evictee.required && !context.disruptions().tryCharge(pod, now)) {
            evictee.waitsFor = "waits until earlier evictions have been replaced (--max-disruptions)";
            if (lastProgress.plus(BUDGET_PATIENCE).isBefore(now)) {
                throw new Abort("pod " + pod.key() + " still " + evictee.waitsFor);
            }
            return;
        }
        Optional<String> refusal =
                tryEviction(pod, Collections.min(List.of(pod.spec().terminationGrace(), band.grace())), api);
        if (refusal.isEmpty()) {
            evictee.evicted = now;
            lastProgress = now;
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
            throw new Abort("pod " + pod.key() + " " + evictee.waitsFor);
        }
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

    private static void checkPatience(Evictee evictee, DrainConfig.Band band, Instant now) {
        Duration patience = band.grace().plus(HEADROOM);
        if (evictee.evicted != null && evictee.evicted.plus(patience).isBefore(now)) {
            throw new Abort("pod " + evictee.pod.key() + " has not ended within " + Durations.format(patience));
        }
    }

    /** The view may be wrong here, since the pods are read afresh before the machine is deleted. */
    private boolean gone(Pod pod, Instant now) {
        return context.view()
                .pods()
                .get(pod.key())
                .filter(current -> current.uid().equals(pod.uid()) && !DrainRules.over(current, now))
                .isEmpty();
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
