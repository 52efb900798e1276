package dev.trimtab.tools.report.read;

import java.time.Duration;
import java.time.Instant;

/** The evenly spaced times at which history is read. */
public record HistorySteps(Instant start, Duration step, int count) {

    /** They lie on multiples of the step, so that two reports read the same samples. */
    public static HistorySteps before(Instant now, Duration length, Duration step) {
        long steps = length.dividedBy(step);
        long last = now.getEpochSecond() / step.toSeconds();
        return new HistorySteps(Instant.ofEpochSecond((last - steps + 1) * step.toSeconds()), step, (int) steps);
    }

    public Instant time(int index) {
        return start.plus(step.multipliedBy(index));
    }

    public Instant end() {
        return time(count - 1);
    }

    int indexOf(Instant time) {
        return Math.clamp(
                Math.round((double) (time.getEpochSecond() - start.getEpochSecond()) / (double) step.toSeconds()),
                0,
                count - 1);
    }
}
