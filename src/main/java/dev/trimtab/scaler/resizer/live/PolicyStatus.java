package dev.trimtab.scaler.resizer.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.api.resizer.ResizePolicyStatus;
import dev.trimtab.api.resizer.ResizePolicyStatus.ConditionStatus;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.resizer.sizing.ResizePlan;
import dev.trimtab.scaler.resizer.sizing.ResizerReason;
import dev.trimtab.scaler.resizer.sizing.Size;
import dev.trimtab.scaler.resizer.spec.DeclaredPolicy;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes a ResizePolicy's status in the background lane, when it has changed. */
final class PolicyStatus {
    /** Our last write, which stands for the stored status for as long as the informer still shows {@code replaced}. */
    private record Written(ResizePolicyStatus status, DeclaredPolicy replaced) {}

    private final Writes writes;
    private final Map<Key, Written> written = new ConcurrentHashMap<>();

    PolicyStatus(Writes writes) {
        this.writes = writes.background();
    }

    /** Returns false if a write failed. */
    boolean update(DeclaredPolicy policy, ResizePlan plan, long nodes) {
        Written last = written.get(policy.key());
        ResizePolicyStatus before = last != null && last.replaced().equals(policy) ? last.status() : policy.status();
        ResizePolicyStatus after = status(policy, before, plan, nodes);
        if (after.equals(before)) {
            return true;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", policy.sizing().subject().uid());
        patch.set("status", Patch.difference(Json.tree(before), Json.tree(after)));
        WriteResult outcome = writes.patch(Kind.RESIZE_POLICY, policy.key(), "status", Patch.merge(patch));
        if (outcome.done()) {
            written.put(policy.key(), new Written(after, policy));
        }
        return !(outcome instanceof WriteResult.Failed);
    }

    void forget(Key policy) {
        written.remove(policy);
    }

    private static ResizePolicyStatus status(
            DeclaredPolicy policy, ResizePolicyStatus before, ResizePlan plan, long nodes) {
        Decision decision = plan.decision();
        Instant now = decision.time().truncatedTo(ChronoUnit.SECONDS);
        boolean active = decision.notice() != Decision.Notice.WARNING;
        boolean sized = plan.resizes() || decision.reason() == ResizerReason.WITHIN_RANGE;
        String reason = decision.reason().code();
        return new ResizePolicyStatus(
                policy.generation(),
                nodes,
                requests(plan.resizes() ? plan.desired() : plan.current()),
                requests(plan.desired()),
                plan.resizes() ? now.toString() : before.lastResizeTime(),
                List.of(
                        condition(
                                before,
                                "Active",
                                active,
                                active ? "TargetFound" : reason,
                                active ? "The policy sizes " + policy.sizing() : decision.message(),
                                now),
                        condition(before, "Sized", sized, reason, decision.message(), now)));
    }

    private static ConditionStatus condition(
            ResizePolicyStatus before, String type, boolean holds, String reason, String message, Instant now) {
        Condition next = Condition.after(Fields.datedCondition(Json.tree(before), type), holds, reason, message, now);
        return new ConditionStatus(
                type, next.status(), reason, message, next.since().toString());
    }

    private static @Nullable Map<String, String> requests(@Nullable Size size) {
        return size == null || size.requests().isEmpty()
                ? null
                : ResourcePatch.spelled(size.stored().requests());
    }
}
