package dev.trimtab.core.coordination;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Eight days of one workload's total CPU demand, in millicores. Neither replicas nor requests change it. */
public final class DemandHistory {
    private static final Duration SPAN = Duration.ofDays(8);
    private static final Duration HELD_FOR = Duration.ofMinutes(5);
    private static final double LOG_OF_BAND_RATIO = Math.log(1.05);

    public record Level(Instant time, long millis) {}

    /** One day's samples that lie within 5% of each other. Their sum keeps a steady demand exact. */
    public record Band(int day, int index, int count, long sum) {}

    /** All that must outlast a restart. */
    public record Saved(@Nullable Instant since, List<Level> peaks, List<Band> bands) {}

    private final Deque<Level> recent = new ArrayDeque<>(8);
    /** Falling, so that the first is the peak and the next takes over when it expires. */
    private final Deque<Level> peaks = new ArrayDeque<>(8);

    private final List<Band> bands = new ArrayList<>();
    private @Nullable Instant since;

    public DemandHistory() {}

    public DemandHistory(Saved saved) {
        since = saved.since();
        peaks.addAll(saved.peaks());
        bands.addAll(saved.bands());
    }

    /** A level counts as held only across samples that are at most three intervals, or five minutes, apart. */
    public void add(Instant time, long millis, Duration interval) {
        Level last = recent.peekLast();
        if (last != null && !time.isAfter(last.time())) {
            return;
        }
        if (last != null
                && time.isAfter(last.time().plus(Collections.max(List.of(HELD_FOR, interval.multipliedBy(3)))))) {
            recent.clear();
        }
        expire(time);
        since = bands.isEmpty() ? time : since;
        count(time, millis);
        recent.addLast(new Level(time, millis));
        notePeak(time);
    }

    /** The highest level that was held for five minutes, if any was. */
    public OptionalLong peak() {
        return peaks.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(peaks.getFirst().millis());
    }

    /** The mean of the 5% band in which the median lies; 0 without samples. */
    public double median() {
        int lowest = Integer.MAX_VALUE;
        int highest = Integer.MIN_VALUE;
        long all = 0;
        for (Band band : bands) {
            lowest = Math.min(lowest, band.index());
            highest = Math.max(highest, band.index());
            all += band.count();
        }
        while (lowest < highest) {
            int middle = (int) Math.floorDiv((long) lowest + highest, 2);
            if (countUpTo(middle) >= Math.ceilDiv(all, 2)) {
                highest = middle;
            } else {
                lowest = middle + 1;
            }
        }
        long count = 0;
        long sum = 0;
        for (Band band : bands) {
            count += band.index() == lowest ? band.count() : 0;
            sum += band.index() == lowest ? band.sum() : 0;
        }
        return count == 0 ? 0 : (double) sum / (double) count;
    }

    private long countUpTo(int index) {
        long count = 0;
        for (Band band : bands) {
            count += band.index() <= index ? band.count() : 0;
        }
        return count;
    }

    public boolean covers(Duration length, Instant now) {
        return since != null && !since.plus(length).isAfter(now);
    }

    public Saved save() {
        return new Saved(since, List.copyOf(peaks), List.copyOf(bands));
    }

    private void expire(Instant now) {
        Instant horizon = now.minus(SPAN);
        while (!peaks.isEmpty() && peaks.getFirst().time().isBefore(horizon)) {
            peaks.removeFirst();
        }
        while (!bands.isEmpty() && bands.getFirst().day() <= dayOf(horizon)) {
            bands.removeFirst();
        }
    }

    private void count(Instant time, long millis) {
        int day = dayOf(time);
        int index = (int) (Math.log1p((double) millis) / LOG_OF_BAND_RATIO);
        for (int at = bands.size() - 1; at >= 0 && bands.get(at).day() == day; at--) {
            Band band = bands.get(at);
            if (band.index() == index) {
                bands.set(at, new Band(day, index, band.count() + 1, band.sum() + millis));
                return;
            }
        }
        bands.add(new Band(day, index, 1, millis));
    }

    private void notePeak(Instant now) {
        Level start = null;
        while (!recent.getFirst().time().isAfter(now.minus(HELD_FOR))) {
            start = recent.removeFirst();
        }
        if (start == null) {
            return;
        }
        recent.addFirst(start);
        long held = recent.stream().mapToLong(Level::millis).min().orElseThrow();
        while (!peaks.isEmpty() && peaks.getLast().millis() <= held) {
            peaks.removeLast();
        }
        // One entry an hour bounds the list however demand falls.
        if (peaks.isEmpty() || !peaks.getLast().time().plus(Duration.ofHours(1)).isAfter(now)) {
            peaks.addLast(new Level(now, held));
        }
    }

    private static int dayOf(Instant time) {
        return (int) Duration.between(Instant.EPOCH, time).toDays();
    }
}
