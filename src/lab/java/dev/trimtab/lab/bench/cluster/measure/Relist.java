package dev.trimtab.lab.bench.cluster.measure;

import com.google.common.collect.Range;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.platform.cluster.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The webhook while every cache is filled anew: from the first page of pods until their watch has begun again. */
final class Relist {
    private Relist() {}

    static void measure(Contender trial) {
        WebhookProbe probe = new WebhookProbe(trial);
        trial.processes().forgetPeak();
        Instant start = Instant.now();
        probe.during(() -> {
            trial.testbed().expireWatches();
            trial.await(
                    "the pods to be listed again", () -> window(trial, start).isPresent());
        });
        window(trial, start).flatMap(probe::percentile99).ifPresent(millis -> trial.put(Figure.RELIST_WEBHOOK, millis));
        trial.put(Figure.RELIST_MEMORY, trial.processes().peakMemory());
    }

    private static Optional<Range<Instant>> window(Contender trial, Instant start) {
        List<Request> requests =
                trial.requestsSince(start).stream().filter(Request::succeeded).toList();
        List<Request> pages = requests.stream()
                .filter(request -> request.is("list", Kind.POD))
                .toList();
        return requests.stream()
                .filter(request -> request.is("watch", Kind.POD)
                        && !pages.isEmpty()
                        && request.received().isAfter(pages.getLast().received()))
                .findFirst()
                .map(watch -> Range.closed(pages.getFirst().received(), watch.received()));
    }
}
