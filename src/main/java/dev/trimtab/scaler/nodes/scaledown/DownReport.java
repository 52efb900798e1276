package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.nodes.drain.DrainReason;
import dev.trimtab.scaler.nodes.drain.Removal;
import dev.trimtab.scaler.nodes.health.GroupState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Decisions about nodes that stay or go. */
final class DownReport {
    /** A gate's refusal. */
    record Held(String gate, GateResult.Blocked verdict) {}

    private DownReport() {}

    /** The first refusal is the answer. A later one says what the node will meet after it. */
    static Decision kept(Node node, @Nullable GroupState group, List<Held> refusals, Instant now) {
        Held first = refusals.getFirst();
        StringBuilder message = new StringBuilder("Node ")
                .append(node.name())
                .append(' ')
                .append(first.verdict().detail());
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("gate", first.gate());
        if (group != null) {
            facts.put("group", group.id());
        }
        Instant until = first.verdict().until();
        if (until != null) {
            String left = Durations.format(Duration.between(now, until));
            boolean clock = first.verdict().pod() == null;
            message.append(clock ? "; " + left + " left" : "; it is looked at again within " + left);
            facts.put("timeLeft", left);
        }
        List<Ref> related = new ArrayList<>(0);
        for (Held held : refusals) {
            facts.putAll(held.verdict().facts());
            Optional.ofNullable(held.verdict().pod()).ifPresent(related::add);
        }
        if (refusals.size() > 1) {
            message.append(". Besides, node ")
                    .append(node.name())
                    .append(' ')
                    .append(refusals.getLast().verdict().detail());
            facts.put("nextGate", refusals.getLast().gate());
        }
        return new Decision(
                now,
                Scaler.NODES,
                node.ref(),
                Action.HOLD,
                first.verdict().reason(),
                message.toString(),
                facts,
                until,
                "",
                List.copyOf(related),
                Decision.Notice.NONE);
    }

    static Decision removing(Removal removal, Instant now) {
        String name = removal.node().name();
        String message = removal.moving().isEmpty()
                ? "Scale-down: removing empty node " + name
                : "Scale-down: removing node " + name + ", pods to reschedule: "
                        + removal.moving().size();
        return Decision.of(now, Scaler.NODES, removal.node().ref(), Action.DRAIN, DrainReason.SCALE_DOWN, message)
                .with("group", removal.group())
                .with("cause", removal.cause().label())
                .with("pods", removal.moving().size())
                .about(GroupState.ref(removal.group()))
                .asEvent();
    }
}
