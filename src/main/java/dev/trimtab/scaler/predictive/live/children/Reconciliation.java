package dev.trimtab.scaler.predictive.live.children;

import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reconciliation of one owner: what its dependent resources work with, and what has come of them. */
public final class Reconciliation {
    private static final String TOPIC = "children";

    final Ref owner;
    final Children children;
    final ApiServer api;
    final Writes writes;
    private final ScalerContext context;
    private final List<String> changes = new ArrayList<>();
    private @Nullable Decision firstProblem;

    public Reconciliation(Ref owner, Children children, ScalerContext context) {
        this.owner = owner;
        this.children = children;
        this.context = context;
        this.api = context.cluster().api();
        this.writes = context.writes();
    }

    /** Journals the outcome, and returns the owner's {@code Reconciled} condition. */
    public StatusCondition finish() {
        if (firstProblem != null) {
            context.journal().record(firstProblem);
            return StatusCondition.of("Reconciled", false, firstProblem.reason().code(), firstProblem.message());
        }
        if (changes.isEmpty() || !owner.kind().equals(PredictiveKinds.IHPA.kind())) {
            context.journal().forget(Scaler.PREDICTIVE, owner.id(), TOPIC);
        } else {
            context.journal()
                    .record(Decision.of(
                                    context.clock().instant(),
                                    Scaler.PREDICTIVE,
                                    owner,
                                    Action.RECONCILE,
                                    PredictiveReason.RECONCILED,
                                    "Trimtab " + String.join(", ", changes))
                            .onTopic(TOPIC));
        }
        return StatusCondition.of(
                "Reconciled", true, PredictiveReason.RECONCILED.code(), "The generated objects are up to date");
    }

    public void problem(PredictiveReason reason, String message) {
        if (firstProblem == null) {
            firstProblem = Decision.hold(context.clock().instant(), Scaler.PREDICTIVE, owner, reason, message)
                    .onTopic(TOPIC)
                    .asWarning();
        }
    }

    void changed(String verb, Kind kind, String name) {
        changes.add(verb + " " + kind.kind() + " " + name);
    }
}
