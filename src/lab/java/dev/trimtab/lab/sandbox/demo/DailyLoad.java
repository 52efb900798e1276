package dev.trimtab.lab.sandbox.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The cores that the shop uses: a gentle daily wave, some noise, and an hour's rush that begins at one time each day. */
public record DailyLoad(Instant rush) {
    private static final double QUIET = 0.15;
    private static final double BUSY = 0.75;

    private static final long DAY = Duration.ofDays(1).toSeconds();
    private static final long STEP = Duration.ofMinutes(5).toSeconds();
    private static final Duration RUSH = Duration.ofHours(1);
    private static final Duration SHORTEST_LEAD = Duration.ofMinutes(4);

    /** The next rush is four to nine minutes away, on the five-minute grid on which history is read. */
    public static DailyLoad withRushSoonAfter(Instant now) {
        return new DailyLoad(
                Instant.ofEpochSecond(Math.ceilDiv(now.plus(SHORTEST_LEAD).getEpochSecond(), STEP) * STEP));
    }

    /** What {@code rate(...[5m])} gives: the mean of the five minutes that end at this time. */
    double rateAt(Instant time) {
        return LongStream.iterate(1, back -> back <= STEP, back -> back + 15)
                .mapToDouble(back -> coresAt(time.minusSeconds(back)))
                .average()
                .orElseThrow();
    }

    double coresAt(Instant time) {
        long sinceRush = Math.floorMod(time.getEpochSecond() - rush.getEpochSecond(), DAY);
        double level =
                sinceRush < RUSH.toSeconds() ? BUSY : QUIET * (0.8 + 0.2 * Math.cos(2 * Math.PI * sinceRush / DAY));
        return level * new SplittableRandom(time.getEpochSecond() / STEP).nextDouble(0.97, 1.03);
    }
}
