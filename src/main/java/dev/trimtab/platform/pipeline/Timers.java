package dev.trimtab.platform.pipeline;

import java.time.Duration;

/** For what is truly periodic: sampling, checkpoints, renewing certificates. */
@FunctionalInterface
public interface Timers {
    /** Runs a job now and then at each interval, of a second or more. It may block, and never overlaps itself. */
    void every(String name, Duration interval, Runnable job);
}
