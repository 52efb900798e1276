package dev.trimtab.scaler.horizontal.live;

import com.google.common.base.Suppliers;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scalers' own PromQL on the operator's Prometheus. Time is cut into sync periods, and a query is sent once in
 * each, however many scalers have it.
 */
public final class Queries {
    public static final String FLAG = "--prometheus-query-namespaces";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The namespaces may hold {@code *}. Without any, there is no server. */
    public record Config(Prometheus.@Nullable Config prometheus, Set<String> namespaces) {}

    private final @Nullable Prometheus prometheus;
    private final Set<String> namespaces;
    private final Duration period;
    private final InstantSource clock;
    private final Map<String, Supplier<AdapterReading>> answers = new HashMap<>();
    private Instant answersExpire = Instant.MIN;

    public Queries(Config config, Duration period, InstantSource clock) {
        Prometheus.Config server = config.prometheus();
        this.prometheus = server == null ? null : new Prometheus(server.withTimeoutOfAtMost(TIMEOUT));
        this.namespaces = config.namespaces();
        this.period = period;
        this.clock = clock;
    }

    /** When the period ends in which this time lies. */
    static Instant periodEnd(Instant time, Duration period) {
        return Instant.ofEpochMilli((time.toEpochMilli() / period.toMillis() + 1) * period.toMillis());
    }

    public AdapterReading read(Metric.OfQuery metric, String namespace) {
        return prometheus == null || !(namespaces.contains(namespace) || namespaces.contains("*"))
                ? new AdapterReading.Failed(
                        "namespace " + namespace + " may not run queries, since " + FLAG + " does not list it")
                : shared(prometheus, metric.name()).get();
    }

    /** The first caller that has a thread sends it, so no namespace waits in another's queue. */
    private synchronized Supplier<AdapterReading> shared(Prometheus server, String query) {
        Instant expiry = periodEnd(clock.instant(), period);
        if (!expiry.equals(answersExpire)) {
            answers.clear();
            answersExpire = expiry;
        }
        return answers.computeIfAbsent(query, _ -> Suppliers.memoize(() -> ask(server, query)));
    }

    private AdapterReading ask(Prometheus server, String query) {
        Instant asked = clock.instant();
        try {
            double number = server.number(query);
            // However little there is to do, it is not nothing.
            return number < 0
                    ? new AdapterReading.Failed("the query gives " + number + ", which is negative")
                    : new AdapterReading.Total(Math.max(number > 0 ? 1 : 0, Math.round(number * 1000)), asked);
        } catch (QueryFailure e) {
            return new AdapterReading.Failed(e.getMessage());
        }
    }
}
