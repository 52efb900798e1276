package dev.trimtab.core.coordination;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way through the {@link DisruptionGate} for all scalers, and their one budget. A pod that served counts until a Ready
 * pod has replaced it or its workload no longer needs one, and for ten minutes at most. A namespace may add to its part
 * only while more is free than it has, so that some is always left for the others.
 */
public final class Disruptions {
    private static final Duration LONGEST_CHARGE = Duration.ofMinutes(10);

    /**
     * A pod that is out of service, as far as the next leader must know of it.
     *
     * @param owner its controller
     * @param workload the topmost of its owners that is built in, or else its controller
     * @param counted a pod that was Ready by then is no replacement for it
     */
    public record Charge(
            Ref pod,
            @Nullable Ref owner,
            @Nullable Ref workload,
            Disruption.Kind kind,
            Instant counted,
            Instant expires) {
        Charge countedAt(Instant now) {
            return new Charge(pod, owner, workload, kind, now, expires);
        }
    }

    /** A charge, with the pods that cannot be its replacement. An inherited one knows them only by the time. */
    private static final class Open {
        Charge charge;
        final @Nullable Instant inheritedAsOf;
        final Set<String> siblings = new HashSet<>();

        Open(Charge charge, boolean inherited) {
            this.charge = charge;
            this.inheritedAsOf = inherited ? charge.counted() : null;
        }

        boolean readySinceThen(Pod pod) {
            return inheritedAsOf == null
                    || requireNonNull(pod.status().ready()).since().isAfter(inheritedAsOf);
        }
    }

    private final ClusterView view;
    private final int limit;
    private final Map<String, Open> byPod = new LinkedHashMap<>();

    public Disruptions(ClusterView view, int limit) {
        this.view = view;
        this.limit = limit;
    }

    /** How many more pods may be evicted now. The view must be complete. */
    public synchronized int available(Instant now) {
        byPod.values().removeIf(open -> !open.charge.expires().isAfter(now) || over(open, now));
        return Math.max(0, limit - byPod.size());
    }

    /** Why no further pod of this namespace may be taken out of service now, as a predicate of that pod. */
    public synchronized Optional<Disruption.Objection> spent(String namespace, Instant now) {
        int available = available(now);
        long own = byPod.values().stream()
                .filter(open -> open.charge.pod().key().namespace().equals(namespace))
                .count();
        if (available > own) {
            return Optional.empty();
        }
        return Disruption.Objection.because(
                CommonReason.DISRUPTION_BUDGET_SPENT,
                available == 0
                        ? "waits while " + limit + " disrupted pods await their replacement (--max-disruptions)"
                        : "waits while " + own
                                + " disrupted pods of its namespace await their replacement, which is that namespace's share of --max-disruptions");
    }

    /** The gate, told of every disruption that is under way. */
    public synchronized DisruptionGate gate(Instant now) {
        DisruptionGate gate = new DisruptionGate(view, now);
        byPod.values().stream()
                .map(open -> open.charge)
                .filter(charge -> charge.expires().isAfter(now))
                .forEach(charge -> gate.assumeLeaving(charge.pod(), charge.owner()));
        return gate;
    }

    /** Asks just before the write, and charges the pod unless there is an objection. One that does not serve costs nothing. */
    public synchronized Optional<Disruption.Objection> tryCharge(Disruption disruption, Instant now) {
        Pod pod = disruption.pod();
        Optional<Disruption.Objection> spent = spent(pod.key().namespace(), now);
        Optional<Disruption.Objection> objection = gate(now).objection(disruption);
        if (objection.isPresent() || !pod.serves()) {
            return objection;
        }
        if (spent.isPresent() && !byPod.containsKey(pod.uid())) {
            return spent;
        }
        Open open = new Open(
                new Charge(
                        pod.ref(),
                        pod.owner(),
                        view.workloadOf(pod).orElse(null),
                        disruption.kind(),
                        now,
                        now.plus(LONGEST_CHARGE)),
                false);
        serving(open.charge.workload()).forEach(sibling -> open.siblings.add(sibling.uid()));
        byPod.put(pod.uid(), open);
        ruleOut(pod, open.charge.workload(), now);
        return Optional.empty();
    }

    /** Takes a charge back, because the write was refused or withheld, or a restarted pod serves again. */
    public synchronized void refund(Pod pod) {
        byPod.remove(pod.uid());
    }

    public synchronized List<Charge> save() {
        return byPod.values().stream().map(open -> open.charge).toList();
    }

    public synchronized void restore(List<Charge> saved) {
        for (Charge charge : saved) {
            Open open = new Open(charge, true);
            saved.forEach(other -> open.siblings.add(other.pod().uid()));
            byPod.putIfAbsent(charge.pod().uid(), open);
        }
    }

    private boolean over(Open open, Instant now) {
        Charge charge = open.charge;
        Optional<Pod> pod = view.pods()
                .get(charge.pod().key())
                .filter(current -> current.uid().equals(charge.pod().uid()));
        if (pod.filter(Pod::live).isEmpty() && nothingToReplace(charge.workload(), pod.isEmpty())) {
            return true;
        }
        if (charge.kind() == Disruption.Kind.RESTART && pod.isPresent()) {
            // Whoever made the charge refunds it.
            return open.inheritedAsOf != null && pod.get().serves() && open.readySinceThen(pod.get());
        }
        Optional<Pod> replacement = serving(charge.workload())
                .filter(other -> !open.siblings.contains(other.uid()) && open.readySinceThen(other))
                .findFirst();
        // One new pod replaces one evicted pod, not all of them.
        replacement.ifPresent(credited -> ruleOut(credited, charge.workload(), now));
        return replacement.isPresent();
    }

    /** Whether the workload has been deleted, or has all the pods that it wants. */
    private boolean nothingToReplace(@Nullable Ref workload, boolean podHasGone) {
        if (workload == null || WorkloadKind.named(workload.kind()).isEmpty()) {
            return podHasGone && (workload == null || view.podsOf(workload.id()).isEmpty());
        }
        return view.workload(workload.id())
                .map(found -> serving(workload)
                                .filter(pod -> !byPod.containsKey(pod.uid()))
                                .count()
                        >= found.replicas())
                .orElse(true);
    }

    private void ruleOut(Pod pod, @Nullable Ref workload, Instant now) {
        for (Open open : byPod.values()) {
            if (Objects.equals(open.charge.workload(), workload)) {
                open.siblings.add(pod.uid());
                open.charge = open.charge.countedAt(now);
            }
        }
    }

    private Stream<Pod> serving(@Nullable Ref workload) {
        return workload == null
                ? Stream.empty()
                : view.podsOf(workload.id()).stream().filter(Pod::serves);
    }
}
