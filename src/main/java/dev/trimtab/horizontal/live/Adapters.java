package dev.trimtab.horizontal.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Discovery;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.horizontal.Metric;
import dev.trimtab.horizontal.Reading;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Ref;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Reads one metric from the custom or the external metrics API. No answer is ever read as zero. */
final class Adapters {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String CUSTOM = "custom.metrics.k8s.io";
    private static final String EXTERNAL = "external.metrics.k8s.io/v1beta1";
    private static final Duration REDISCOVERY = Duration.ofMinutes(1);

    private record Version(String name, Instant expires) {}

    private final ApiServer api;
    private final Discovery discovery;
    private final InstantSource clock;
    private volatile Version customVersion = new Version("", Instant.EPOCH);

    Adapters(ApiServer api, Discovery discovery, InstantSource clock) {
        this.api = api;
        this.discovery = discovery;
        this.clock = clock;
    }

    Reading read(Metric.Adapted metric, String namespace, String podSelector) {
        try {
            Instant asked = clock.instant();
            Reply reply = api.get(path(metric, namespace, podSelector), TIMEOUT);
            return reply.ok()
                    ? reading(metric, reply.body().path("items"), asked)
                    : new Reading.Failed("unable to fetch metrics from " + apiOf(metric) + ": " + reply.problem());
        } catch (Failure | IllegalArgumentException | DateTimeException e) {
            return new Reading.Failed(String.valueOf(e.getMessage()));
        }
    }

    static Reading reading(Metric.Adapted metric, JsonNode items, Instant asked) {
        if (items.isEmpty()) {
            return new Reading.Failed("no metrics returned from " + apiOf(metric));
        }
        if (metric instanceof Metric.OfObject && items.size() > 1) {
            return new Reading.Failed(apiOf(metric) + " returned " + items.size() + " values for one object");
        }
        Map<String, Long> perPod = new HashMap<>();
        long total = 0;
        Instant oldest = asked;
        for (JsonNode item : items) {
            OptionalLong value = value(item);
            if (value.isPresent()) {
                perPod.put(item.at("/describedObject/name").asText(), value.getAsLong());
                total = LongMath.saturatedAdd(total, value.getAsLong());
                Instant time = Fields.timeOrNull(item.path("timestamp"));
                oldest = time != null && time.isBefore(oldest) ? time : oldest;
            } else if (!(metric instanceof Metric.OfPods)) {
                return new Reading.Failed(apiOf(metric) + " returned a value that is negative or not a number");
            }
        }
        return metric instanceof Metric.OfPods ? new Reading.PerPod(perPod, oldest) : new Reading.Total(total, oldest);
    }

    /** Adapters written in Go turn NaN into the most negative integer. */
    private static OptionalLong value(JsonNode item) {
        try {
            Quantity value = Quantity.parse(item.path("value").asText());
            return value.signum() < 0 ? OptionalLong.empty() : OptionalLong.of(value.milli());
        } catch (IllegalArgumentException _) {
            return OptionalLong.empty();
        }
    }

    private String path(Metric.Adapted metric, String namespace, String podSelector) {
        String name = Kind.segment(metric.name());
        String labels = metric.selector().toString();
        String within = "/namespaces/" + Kind.segment(namespace) + "/";
        String path = switch (metric) {
            case Metric.External _ -> Kind.root(EXTERNAL) + within + name;
            case Metric.OfPods _ -> customRoot() + within + "pods/*/" + name;
            case Metric.OfObject object -> customRoot() + within + described(object.described()) + "/" + name;
        };
        String query =
                Query.parameter(metric instanceof Metric.External ? "labelSelector" : "metricLabelSelector", labels)
                        + Query.parameter("labelSelector", metric instanceof Metric.OfPods ? podSelector : "");
        return path + query.replaceFirst("&", "?");
    }

    /** A Namespace is always the autoscaler's own, whatever it is called in the spec. */
    private String described(Ref object) {
        if (object.group().isEmpty() && object.kind().equals(Kind.NAMESPACE.kind())) {
            return "metrics";
        }
        Discovery.Served served = discovery
                .find(object.group(), object.kind())
                .orElseThrow(() -> new Failure(
                        "no matches for kind \"" + object.kind() + "\" in group \"" + object.group() + "\""));
        return served.kind() + "/" + Kind.segment(object.key().name());
    }

    private String customRoot() {
        Version version = customVersion;
        if (!version.expires().isAfter(clock.instant())) {
            String name = discovery.versions(CUSTOM).stream()
                    .findFirst()
                    .orElseThrow(() -> new Failure("no custom metrics API (" + CUSTOM + ") is registered"));
            version = new Version(name, clock.instant().plus(REDISCOVERY));
            customVersion = version;
        }
        return Kind.root(version.name());
    }

    private static String apiOf(Metric.Adapted metric) {
        return metric instanceof Metric.External ? "the external metrics API" : "the custom metrics API";
    }
}
