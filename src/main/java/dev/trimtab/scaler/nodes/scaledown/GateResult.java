package dev.trimtab.scaler.nodes.scaledown;

import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One gate's answer about one node. */
sealed interface GateResult {
    GateResult PASS = new Pass();

    record Pass() implements GateResult {}

    /**
     * The node stays.
     *
     * @param detail a clause that follows "Node X"
     * @param until when that ends by itself
     * @param pod the pod that is the cause
     */
    record Blocked(
            Reason reason,
            String detail,
            Map<String, String> facts,
            @Nullable Instant until,
            @Nullable Ref pod) implements GateResult {

        Blocked with(String fact, Object value) {
            Map<String, String> more = new LinkedHashMap<>(facts);
            more.put(fact, value.toString());
            return new Blocked(reason, detail, more, until, pod);
        }

        Blocked until(Instant time) {
            return new Blocked(reason, detail, facts, time, pod);
        }

        Blocked by(Pod cause) {
            return new Blocked(reason, detail, facts, until, cause.ref()).with("pod", cause.key());
        }
    }

    static Blocked blocked(Reason reason, String detail) {
        return new Blocked(reason, detail, Map.of(), null, null);
    }
}
