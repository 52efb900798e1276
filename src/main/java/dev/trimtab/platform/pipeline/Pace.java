package dev.trimtab.platform.pipeline;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When the events of one key lead to a pass.
 *
 * @param idle a pass follows once the events have paused for this long
 * @param window but no later than this after the first of them
 * @param longestRest see {@link #restingAfterFloods}
 * @param interval the longest that a known key goes without a pass; null for no limit
 */
public record Pace(
        Duration idle,
        Duration window,
        Duration longestRest,
        @Nullable Duration interval) {
    public static final Pace AT_ONCE = debounced(Duration.ZERO, Duration.ZERO);

    public static Pace debounced(Duration idle, Duration window) {
        return new Pace(idle, window, Duration.ZERO, null);
    }

    /** After a flood of events, further ones wait seven times as long as its pass took, so that others get the cores. */
    public Pace restingAfterFloods(Duration atMost) {
        return new Pace(idle, window, atMost, interval);
    }

    public Pace atLeastEvery(Duration newInterval) {
        return new Pace(idle, window, longestRest, newInterval);
    }
}
