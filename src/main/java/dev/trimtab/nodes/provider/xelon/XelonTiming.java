package dev.trimtab.nodes.provider.xelon;

import java.time.Duration;

/**
 * How long Xelon's calls and orders may take.
 *
 * @param call the limit on one HTTP exchange
 * @param patience how long the node scaler waits for additions to be sent, before it goes on with other groups
 * @param busyPoll the pause between reads while something is under way, and after the first failed one
 * @param idlePoll the pause otherwise
 * @param doubtful how long a change without a clear answer is expected
 * @param accepted how long one that Xelon has accepted is expected
 */
public record XelonTiming(
        Duration call, Duration patience, Duration busyPoll, Duration idlePoll, Duration doubtful, Duration accepted) {
    public static final XelonTiming USUAL = new XelonTiming(
            Duration.ofSeconds(30),
            Duration.ofSeconds(3),
            Duration.ofSeconds(2),
            Duration.ofSeconds(10),
            Duration.ofMinutes(5),
            Duration.ofMinutes(30));

    /** Doubles with each failed read, up to 32 busy pauses. */
    Duration pause(int failures, boolean changing) {
        if (failures > 0) {
            return busyPoll.multipliedBy(1L << Math.min(failures - 1, 5));
        }
        return changing ? busyPoll : idlePoll;
    }
}
