package dev.trimtab.platform.pipeline;

import dev.trimtab.core.decision.Decision;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a policy for one key, with its writes. It may block, and never runs twice at once for one key. */
@FunctionalInterface
public interface Pass<K> {
    Result run(K key, Instant now);

    /**
     * What a pass found. The pipeline journals the decisions, and runs the pass again at the earliest time that one of
     * them or {@code wake} names.
     *
     * @param retry whether to run again soon, with back-off, because a write failed
     * @param gone whether the key no longer stands for anything, so that it is not run again unless triggered
     */
    record Result(List<Decision> decisions, @Nullable Instant wake, boolean retry, boolean gone) {
        public static final Result NOTHING = of(List.of());
        public static final Result GONE = new Result(List.of(), null, false, true);

        public static Result of(List<Decision> decisions) {
            return new Result(decisions, null, false, false);
        }

        public static Result of(Decision decision) {
            return of(List.of(decision));
        }

        public Result wakeAt(@Nullable Instant time) {
            return new Result(decisions, time, retry, gone);
        }

        public Result andRetry() {
            return new Result(decisions, wake, true, gone);
        }
    }
}
