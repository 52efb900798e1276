package dev.trimtab.scaler.horizontal.spec;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What raises an autoscaler's minimum for a while. */
public record Floors(List<Schedule> schedules, @Nullable Fallback fallback) {
    public static final Floors NONE = new Floors(List.of(), null);

    /** A floor for when every metric has failed for so long. */
    public record Fallback(int replicas, Duration after) {}

    /** The highest window that is open, and the first that is to come. */
    public record Windows(Schedule.@Nullable Window open, Schedule.@Nullable Window next) {
        public static final Windows NONE = new Windows(null, null);

        public Optional<Instant> nextChange() {
            return Stream.concat(
                            Optional.ofNullable(open).map(Schedule.Window::end).stream(),
                            Optional.ofNullable(next).map(Schedule.Window::start).stream())
                    .min(Comparator.naturalOrder());
        }
    }

    public Windows at(Instant now) {
        return schedules.isEmpty()
                ? Windows.NONE
                : new Windows(
                        schedules.stream()
                                .flatMap(schedule -> schedule.open(now).stream())
                                .max(Comparator.comparingInt(Schedule.Window::minReplicas)
                                        .thenComparing(Schedule.Window::end))
                                .orElse(null),
                        schedules.stream()
                                .map(schedule -> schedule.next(now))
                                .min(Comparator.comparing(Schedule.Window::start)
                                        .thenComparingInt(window -> -window.minReplicas()))
                                .orElse(null));
    }

    /** The highest floor of the windows that open within this long; 0 if none does. */
    public int coming(Instant now, Duration lead) {
        return schedules.stream()
                .map(schedule -> schedule.next(now))
                .filter(window ->
                        !window.start().isAfter(now.plus(lead)) && window.end().isAfter(window.start()))
                .mapToInt(Schedule.Window::minReplicas)
                .max()
                .orElse(0);
    }
}
