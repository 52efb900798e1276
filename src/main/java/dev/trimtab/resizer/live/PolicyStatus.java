package dev.trimtab.resizer.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Patch;
import dev.trimtab.actuation.Writes;
import dev.trimtab.api.resizer.ResizePolicyStatus;
import dev.trimtab.api.resizer.ResizePolicyStatus.ConditionStatus;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.decision.Decision;
import dev.trimtab.model.Key;
import dev.trimtab.resizer.Plan;
import dev.trimtab.resizer.ResizerReason;
import dev.trimtab.resizer.Size;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a ResizePolicy's status in the background lane, when it has changed. */
final class PolicyStatus {
    /** Our last write, which stands for the stored status for as long as the informer still shows {@code replaced}. */
    private record Written(ResizePolicyStatus status, Policy replaced) {}

    private final Writes writes;
    private final Map<Key, Written> written = new ConcurrentHashMap<>();

    PolicyStatus(Writes writes) {
        this.writes = writes.background();
    }

    /** Returns false if a write failed. */
    boolean update(Policy policy, Plan plan, long nodes) {
        Written last = written.get(policy.key());
        ResizePolicyStatus before = last != null && last.replaced().equals(policy) ? last.status() : policy.status();
        ResizePolicyStatus after = status(policy, before, plan, nodes);
        if (after.equals(before)) {
            return true;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", policy.sizing().subject().uid());
        patch.set("status", Patch.difference(Json.tree(before), Json.tree(after)));
        Outcome outcome = writes.patch(Kind.RESIZE_POLICY, policy.key(), "status", Patch.merge(patch));
        if (outcome.done()) {
            written.put(policy.key(), new Written(after, policy));
        }
        return !(outcome instanceof Outcome.Failed);
    }

    void forget(Key policy) {
        written.remove(policy);
    }

    private static ResizePolicyStatus status(Policy policy, ResizePolicyStatus before, Plan plan, long nodes) {
        Decision decision = plan.decision();
        String now = decision.time().truncatedTo(ChronoUnit.SECONDS).toString();
        boolean active = decision.notice() != Decision.Notice.WARNING;
        boolean sized = plan.resizes() || decision.reason() == ResizerReason.WITHIN_RANGE;
        String reason = decision.reason().code();
        return new ResizePolicyStatus(
                policy.generation(),
                nodes,
                requests(plan.resizes() ? plan.desired() : plan.current()),
                requests(plan.desired()),
                plan.resizes() ? now : before.lastResizeTime(),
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
            ResizePolicyStatus before, String type, boolean holds, String reason, String message, String now) {
        String status = holds ? "True" : "False";
        String since = Objects.requireNonNullElse(before.conditions(), List.<ConditionStatus>of()).stream()
                .filter(old -> type.equals(old.type()) && status.equals(old.status()))
                .flatMap(old -> Stream.ofNullable(old.lastTransitionTime()))
                .findFirst()
                .orElse(now);
        return new ConditionStatus(type, status, reason, message, since);
    }

    private static @Nullable Map<String, String> requests(@Nullable Size size) {
        return size == null || size.requests().isEmpty()
                ? null
                : ResourcePatch.spelled(size.stored().requests());
    }
}
