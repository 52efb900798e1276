package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import org.jspecify.annotations.Nullable;

/** A change to one pod. Its budgets are already charged, so whoever carries it out must report back. */
public sealed interface Command extends PodStep {
    Pod pod();

    /** The size that the pod or its replacement will have. */
    PodSpec spec();

    /** Why, as a clause. */
    String cause();

    /** Whether the pod only grows, and goes on running. */
    default boolean harmless() {
        return this instanceof Resize
                && !PodResizes.restarts(pod().spec(), spec())
                && !PodResizes.shrinks(pod().spec(), spec());
    }

    /** With a mark, only the replacement is started now, and the pod is evicted once that is Ready. */
    record Evict(
            Pod pod, PodSpec spec, String cause, @Nullable SurgeMark surge) implements Command {}

    /** With {@code endsBoost}, the pod's boost annotations go too. The spec may then be the pod's own. */
    record Resize(Pod pod, PodSpec spec, String cause, boolean endsBoost) implements Command {}

    /** What became of a command. */
    sealed interface Result {
        Result DONE = new Done();

        record Done() implements Result {}

        /** It was not sent, because we only observe. */
        record Withheld() implements Result {}

        /** It could pass another time: a budget refused it, or no answer came. */
        record Failed(String problem, Reason reason) implements Result {}

        /** The API server will not take this change. */
        record Refused(String problem, boolean beyondNode) implements Result {}
    }
}
