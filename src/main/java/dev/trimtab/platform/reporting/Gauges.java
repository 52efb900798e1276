package dev.trimtab.platform.reporting;

import com.google.common.util.concurrent.AtomicDouble;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One gauge with a series for each set of labels. Series can be dropped, so that they go with their object. */
public final class Gauges {
    private record Series(Gauge gauge, AtomicDouble value) {}

    private final MeterRegistry registry;
    private final String name;
    private final String help;
    private final Map<Tags, Series> series = new ConcurrentHashMap<>();

    public Gauges(MeterRegistry registry, String name, String help) {
        this.registry = registry;
        this.name = name;
        this.help = help;
    }

    /** The labels are names and values in turn. */
    public void set(double value, String... labels) {
        series.computeIfAbsent(Tags.of(labels), tags -> {
                    AtomicDouble holder = new AtomicDouble(value);
                    return new Series(
                            Gauge.builder(name, holder, AtomicDouble::get)
                                    .strongReference(true)
                                    .description(help)
                                    .tags(tags)
                                    .register(registry),
                            holder);
                })
                .value()
                .set(value);
    }

    /** Drops every series that has all of these labels. With all of its labels given, one is found without a search. */
    public void drop(String... labels) {
        Tags wanted = Tags.of(labels);
        Series only = series.remove(wanted);
        if (only != null) {
            registry.remove(only.gauge());
            return;
        }
        series.forEach((tags, dropped) -> {
            if (tags.and(wanted).equals(tags) && series.remove(tags, dropped)) {
                registry.remove(dropped.gauge());
            }
        });
    }
}
