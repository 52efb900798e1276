package dev.trimtab.scaler.horizontal.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Discovery;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.http.JsonReply;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Reads one metric from the custom or the external metrics API. No answer is ever read as zero. */
public final class Adapters {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String CUSTOM = "custom.metrics.k8s.io";
    private static final String EXTERNAL = "external.metrics.k8s.io/v1beta1";
    private static final Duration REDISCOVERY = Duration.ofMinutes(1);

    private record Version(String name, Instant expires) {}

    private final ApiServer api;
    private final Discovery discovery;
    private final Table<Pod> pods;
    private final InstantSource clock;
    private volatile Version customVersion = new Version("", Instant.EPOCH);

    public Adapters(Cluster cluster, InstantSource clock) {
        this.api = cluster.api();
        this.discovery = cluster.discovery();
        this.pods = cluster.view().pods();
        this.clock = clock;
    }

    public AdapterReading read(Metric.Adapted metric, String namespace, String podSelector) {
        try {
            Values values = new Values(
                    metric, name -> pods.get(new Key(namespace, name)).isPresent(), clock.instant());
            Reply reply =
                    api.get(path(metric, namespace, podSelector), TIMEOUT, new JsonReply.Items("/items", values::add));
            if (reply.ok() && reply.body().isMissingNode()) {
                return new AdapterReading.Failed(apiOf(metric) + " returned something that is not JSON");
            }
            return reply.ok()
                    ? values.reading()
                    : new AdapterReading.Failed(
                            "unable to fetch metrics from " + apiOf(metric) + ": " + reply.problem());
        } catch (Failure | IllegalArgumentException | DateTimeException e) {
            return new AdapterReading.Failed(String.valueOf(e.getMessage()));
        }
    }

    /** The items of one reply. Only the values of pods that exist are kept, so a reply's size costs no memory. */
    private static final class Values {
        private final Metric.Adapted metric;
        private final Predicate<String> podExists;
        private final Map<String, Long> perPod = new HashMap<>();
        private int count;
        private long total;
        private boolean unusable;
        private Instant oldest;

        Values(Metric.Adapted metric, Predicate<String> podExists, Instant asked) {
            this.metric = metric;
            this.podExists = podExists;
            this.oldest = asked;
        }

        void add(JsonNode item) {
            count++;
            value(item)
                    .ifPresentOrElse(
                            value -> {
                                Optional.of(item.at("/describedObject/name").asText())
                                        .filter(podExists)
                                        .ifPresent(pod -> perPod.put(pod, value));
                                total = LongMath.saturatedAdd(total, value);
                                Instant time = Fields.timeOrNull(item.path("timestamp"));
                                oldest = time != null && time.isBefore(oldest) ? time : oldest;
                            },
                            () -> unusable = true);
        }

        AdapterReading reading() {
            if (count == 0) {
                return new AdapterReading.Failed("no metrics returned from " + apiOf(metric));
            }
            if (metric instanceof Metric.OfPods) {
                return new AdapterReading.PerPod(perPod, oldest);
            }
            if (metric instanceof Metric.OfObject && count > 1) {
                return new AdapterReading.Failed(apiOf(metric) + " returned " + count + " values for one object");
            }
            return unusable
                    ? new AdapterReading.Failed(apiOf(metric) + " returned a value that is negative or not a number")
                    : new AdapterReading.Total(total, oldest);
        }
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
            // To Kubernetes' own client this name is a resource, which it asks for in lower case.
            case Metric.External _ ->
                Kind.root(EXTERNAL) + within + Kind.segment(metric.name().toLowerCase(Locale.ROOT));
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
