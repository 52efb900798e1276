package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.drain.Drains;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets nodes that have passed every gate begin their drains, as far as the brakes and the budgets allow. */
final class DrainStarter {
    private final DownConfig config;
    private final DrainRules rules;
    private final DisruptionGate disruptions;
    private final Function<String, Optional<Disruption.Objection>> shareSpent;
    private final Brakes.@Nullable Brake brake;
    private final boolean resizing;
    private final boolean acting;
    private int removals;
    private int drains;
    private int disruptionsLeft;

    DrainStarter(
            DownConfig config,
            DrainContext shared,
            Drains.UnderWay underWay,
            boolean resizing,
            boolean acting,
            Instant now) {
        this.acting = acting;
        this.config = config;
        this.rules = shared.rules();
        this.brake = shared.brakes().engaged().orElse(null);
        this.resizing = resizing;
        this.removals = underWay.active();
        this.drains = underWay.movingPods().size();
        this.disruptionsLeft = shared.disruptions().available(now);
        this.disruptions = shared.disruptions().gate(now);
        Map<String, Optional<Disruption.Objection>> byNamespace = new HashMap<>();
        this.shareSpent = namespace ->
                byNamespace.computeIfAbsent(namespace, _ -> shared.disruptions().spent(namespace, now));
    }

    /** Nodes that go together take one turn. */
    GateResult admit(List<NodeCandidate> together) {
        List<Pod> moving = together.stream()
                .flatMap(candidate -> candidate.moving.stream())
                .toList();
        boolean drain = !moving.isEmpty();
        if (brake != null) {
            return GateResult.blocked(brake.reason(), "is due for removal. " + brake.message());
        }
        if (resizing) {
            return GateResult.blocked(
                    KeepReason.SCALE_DOWN_IN_COOLDOWN,
                    "is due for removal, and waits for a group that is being resized");
        }
        if (removals >= config.parallelism() || (drain && drains >= config.drainParallelism())) {
            String flag = removals >= config.parallelism() ? "--max-scale-down-parallelism" : "--max-drain-parallelism";
            return GateResult.blocked(
                    KeepReason.NODE_GROUP_MAX_DELETION_COUNT_REACHED,
                    "is due for removal, and waits its turn (" + flag + ")");
        }
        if (drain && disruptionsLeft <= 0) {
            return GateResult.blocked(
                    CommonReason.DISRUPTION_BUDGET_SPENT,
                    "is due for removal, and waits until earlier evictions have been replaced (--max-disruptions)");
        }
        for (Pod pod : moving) {
            // A drain that waits for one namespace would keep the others' nodes from their turn.
            Disruption.Objection objection = disruptions
                    .tooFewReady(rules.eviction(pod))
                    .or(() -> shareSpent.apply(pod.key().namespace()).filter(_ -> pod.serves()))
                    .orElse(null);
            if (objection != null) {
                together.forEach(candidate -> candidate.overdrawsBudget = true);
                return GateResult.blocked(
                                objection.reason(), "is due for removal, but pod " + pod.key() + " " + objection.why())
                        .by(pod);
            }
        }
        // A drain that is only imagined never ends, and would keep the others waiting for good.
        if (acting) {
            removals++;
            drains += drain ? 1 : 0;
            disruptionsLeft -= moving.size();
        }
        return GateResult.PASS;
    }
}
