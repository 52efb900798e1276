package dev.trimtab.cli;

import com.google.common.collect.Range;
import dev.trimtab.tools.input.UsageSample;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workloads that pods' names suggest, for a file that has no column for them. */
final class PodNames {
    /** A Deployment's and a CronJob's pods, a DaemonSet's, and a StatefulSet's. Generated parts have no vowels. */
    private static final Pattern GENERATED = Pattern.compile(
            "(.+?)(?:(?:-[2456789bcdfghjklmnpqrstvwxz]{6,10}|-\\d{8})?-[2456789bcdfghjklmnpqrstvwxz]{5}|-\\d+)");

    private static final int MOST_REMEMBERED = 10_000;

    private final Map<String, String> stems = new HashMap<>();
    private final Map<List<String>, Map<String, Range<Instant>>> spansByContainer = new HashMap<>();

    /** The name without what a controller has added to it; empty if it has no such part. */
    String stemOf(String pod) {
        if (stems.size() > MOST_REMEMBERED) {
            stems.clear();
        }
        return stems.computeIfAbsent(pod, _ -> {
            Matcher name = GENERATED.matcher(pod);
            return name.matches() ? name.group(1) : "";
        });
    }

    void note(UsageSample sample) {
        String stem = stemOf(sample.pod());
        Map<String, Range<Instant>> spans =
                spansByContainer.computeIfAbsent(List.of(sample.workload(), sample.container()), _ -> new TreeMap<>());
        if (!stem.isEmpty() && (spans.size() < MOST_REMEMBERED || spans.containsKey(stem))) {
            spans.merge(stem, Range.singleton(sample.time()), Range::span);
        }
    }

    /** Two stems whose pods ran side by side with a container of one name, as a clause. One after the other is a renaming. */
    Optional<String> clash() {
        for (var container : spansByContainer.entrySet()) {
            List<Map.Entry<String, Range<Instant>>> spans = container.getValue().entrySet().stream()
                    .sorted(Comparator.comparing(span -> span.getValue().lowerEndpoint()))
                    .toList();
            for (int next = 1; next < spans.size(); next++) {
                if (spans.get(next).getValue().isConnected(spans.get(next - 1).getValue())) {
                    return Optional.of("the pods " + spans.get(next - 1).getKey() + "-... and "
                            + spans.get(next).getKey() + "-... look like two workloads, and both have a container "
                            + container.getKey().getLast());
                }
            }
        }
        return Optional.empty();
    }
}
