package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.nodes.drain.Blocker;
import dev.trimtab.scaler.nodes.drain.DrainContext;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.drain.PodsToDrain;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Gate 4: every pod may be evicted, and has a place on another node at the size that it will come back with. */
record PodsFitElsewhere(
        DrainContext shared, DisruptionGate disruptions, Relocation relocation, Rechecks rechecks, Instant now)
        implements Gate {
    @Override
    public String name() {
        return "simulation";
    }

    @Override
    public GateResult check(NodeCandidate candidate) {
        return shared.view()
                .unreadablePodOn(candidate.name())
                .<GateResult>map(pod -> GateResult.blocked(
                                KeepReason.BLOCKED_BY_POD,
                                "cannot be removed: pod " + pod.object().key() + " cannot be read: " + pod.problem())
                        .with("rule", CommonReason.UNREADABLE.code()))
                .or(() -> rechecks.availability(candidate))
                .orElseGet(() -> simulate(candidate));
    }

    private GateResult simulate(NodeCandidate candidate) {
        DrainRules rules = shared.rules();
        PodsToDrain podsToDrain = rules.sort(candidate.pods, disruptions, now);
        Blocker blocker = podsToDrain.blocker();
        if (blocker != null) {
            GateResult.Blocked blocked = GateResult.blocked(
                            KeepReason.BLOCKED_BY_POD, "cannot be removed: " + blocker.describe())
                    .by(blocker.pod())
                    .with("rule", blocker.rule().code());
            // A resume takes effect at once.
            return blocker.rule() == Blocker.Rule.PAUSED
                    ? blocked
                    : rechecks.remember(
                            candidate, blocker.until() == null ? blocked : blocked.until(blocker.until()), now);
        }
        Setback setback = shared.outcomes()
                .holding(candidate.node, candidate.group.id(), podsToDrain.moving(), now)
                .orElse(null);
        if (setback != null) {
            return GateResult.blocked(CommonReason.FAILED_BEFORE, "stays, since an earlier drain " + setback.describe())
                    .until(setback.until());
        }
        List<Pod> needPlaces = Stream.concat(
                        podsToDrain.moving().stream(),
                        podsToDrain.leaving().stream().filter(rules::awaitsReplacement))
                .toList();
        Relocation.Stranded stranded =
                relocation.remove(candidate.node, needPlaces).orElse(null);
        if (stranded != null) {
            String detail = "is not suitable for removal: pod " + stranded.pod().key() + ", which would request "
                    + stranded.pod().requests() + ", fits no other node: " + stranded.why();
            return rechecks.remember(
                    candidate,
                    GateResult.blocked(KeepReason.NO_PLACE_TO_MOVE_PODS, detail).by(stranded.pod()),
                    now);
        }
        candidate.moving = podsToDrain.moving();
        for (Pod pod : podsToDrain.moving()) {
            candidate.overdrawsBudget |= disruptions.budget(rules.eviction(pod)).isPresent();
            disruptions.assumeLeaving(pod);
        }
        return GateResult.PASS;
    }
}
