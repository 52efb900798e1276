package dev.trimtab.scaler.nodes.provider.xelon;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How long Xelon's calls and orders may take.
 *
 * @param call the limit on one HTTP exchange
 * @param busyPoll the pause between reads while something is under way, and after the first failed one
 * @param idlePoll the pause otherwise
 * @param doubtful how long a change without a clear answer is expected
 * @param accepted how long one that Xelon has accepted is expected
 */
public record XelonTiming(Duration call, Duration busyPoll, Duration idlePoll, Duration doubtful, Duration accepted) {
    public static final Duration CALL = Duration.ofSeconds(30);

    public static XelonTiming usual(Duration doubtful) {
        return new XelonTiming(
                CALL,
                Duration.ofSeconds(2),
                Duration.ofSeconds(10),
                doubtful,
                Collections.max(List.of(doubtful, Duration.ofMinutes(30))));
    }

    /** Doubles with each failed read, up to 32 busy pauses. */
    Duration pause(int failures, boolean changing) {
        if (failures > 0) {
            return busyPoll.multipliedBy(1L << Math.min(failures - 1, 5));
        }
        return changing ? busyPoll : idlePoll;
    }
}
