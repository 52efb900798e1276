package dev.trimtab.scaler.horizontal.spec;

import dev.trimtab.core.model.CronTimes;
import java.time.Instant;
import java.util.Optional;

/** A floor from each start to the next end. Whether it is open follows from the time alone, so a restart loses nothing. */
public record Schedule(String name, CronTimes start, CronTimes end, int minReplicas) {

    /** One stretch of time for which a schedule is open. */
    public record Window(String name, int minReplicas, Instant start, Instant end) {}

    Optional<Window> open(Instant now) {
        return Optional.of(start.last(now))
                .filter(end.last(now)::isBefore)
                .map(since -> new Window(name, minReplicas, since, end.next(now)));
    }

    /** The first that opens after this time. One that lies wholly in an hour that the clocks skip has no length. */
    Window next(Instant now) {
        Instant opens = start.next(open(now).map(Window::end).orElse(now));
        return new Window(name, minReplicas, opens, end.next(opens.minusSeconds(1)));
    }
}
