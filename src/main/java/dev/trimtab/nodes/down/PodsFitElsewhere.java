package dev.trimtab.nodes.down;

import dev.trimtab.coordination.DisruptionGate;
import dev.trimtab.coordination.Setback;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.model.Pod;
import dev.trimtab.nodes.drain.Blocker;
import dev.trimtab.nodes.drain.DrainContext;
import dev.trimtab.nodes.drain.DrainRules;
import dev.trimtab.nodes.drain.Occupants;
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
    public Verdict check(Candidate candidate) {
        return shared.view()
                .unreadablePodOn(candidate.name())
                .<Verdict>map(pod -> Verdict.blocked(
                                KeepReason.BLOCKED_BY_POD,
                                "cannot be removed: pod " + pod.object().key() + " cannot be read: " + pod.problem())
                        .with("rule", CommonReason.UNREADABLE.code()))
                .or(() -> rechecks.standing(candidate))
                .orElseGet(() -> simulate(candidate));
    }

    private Verdict simulate(Candidate candidate) {
        DrainRules rules = shared.rules();
        Occupants occupants = rules.sort(candidate.pods, disruptions, now);
        Blocker blocker = occupants.blocker();
        if (blocker != null) {
            Verdict.Blocked blocked = Verdict.blocked(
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
                .holding(candidate.node, candidate.group.id(), occupants.moving(), now)
                .orElse(null);
        if (setback != null) {
            return Verdict.blocked(CommonReason.FAILED_BEFORE, "stays, since an earlier drain " + setback.describe())
                    .until(setback.until());
        }
        List<Pod> needPlaces = Stream.concat(
                        occupants.moving().stream(),
                        occupants.leaving().stream().filter(rules::awaitsReplacement))
                .toList();
        Relocation.Stranded stranded =
                relocation.remove(candidate.node, needPlaces).orElse(null);
        if (stranded != null) {
            String detail = "is not suitable for removal: pod " + stranded.pod().key() + ", which would request "
                    + stranded.pod().requests() + ", fits no other node: " + stranded.why();
            return rechecks.remember(
                    candidate,
                    Verdict.blocked(KeepReason.NO_PLACE_TO_MOVE_PODS, detail).by(stranded.pod()),
                    now);
        }
        candidate.moving = occupants.moving();
        for (Pod pod : occupants.moving()) {
            candidate.overdrawsBudget |= disruptions.budget(rules.eviction(pod)).isPresent();
            disruptions.assumeLeaving(pod);
        }
        return Verdict.PASS;
    }
}
