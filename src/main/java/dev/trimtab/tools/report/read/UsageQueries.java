package dev.trimtab.tools.report.read;

import dev.trimtab.platform.prometheus.PromQl;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The PromQL of a report. Each query gives one series for a container, however often it is scraped or restarted.
 *
 * @param labels further matchers for every series, as for one cluster of many
 */
public record UsageQueries(Map<String, String> labels) {
    private static final String CPU = "container_cpu_usage_seconds_total";
    private static final String CONTAINERS = "container!=\"\",container!=\"POD\"";
    private static final String EACH_CONTAINER = "max by (pod, container) ";
    static final Duration SCRAPES_COUNTED = Duration.ofMinutes(20);

    /** The most samples that a series has in {@link #SCRAPES_COUNTED}. */
    String scrapes(String pods) {
        return "max(count_over_time(" + select(CPU, pods, CONTAINERS) + range(SCRAPES_COUNTED) + "))";
    }

    String cpu(String pods, Duration window) {
        return EACH_CONTAINER + "(rate(" + select(CPU, pods, CONTAINERS) + range(window) + "))";
    }

    String memory(String pods, Duration window) {
        return EACH_CONTAINER + "(max_over_time(" + select("container_memory_working_set_bytes", pods, CONTAINERS)
                + range(window) + "))";
    }

    String throttled(String pods) {
        Function<String, String> periods = metric ->
                EACH_CONTAINER + "(increase(" + select(metric, pods, CONTAINERS) + range(Duration.ofDays(1)) + "))";
        return periods.apply("container_cpu_cfs_throttled_periods_total") + " / "
                + periods.apply("container_cpu_cfs_periods_total");
    }

    String outOfMemory(String pods, Duration length) {
        return EACH_CONTAINER + "(max_over_time("
                + select("kube_pod_container_status_last_terminated_reason", pods, "reason=\"OOMKilled\"")
                + range(length) + ")) > 0";
    }

    String owners(String pods, Duration length) {
        return "max by (pod, owner_kind, owner_name) (max_over_time("
                + select("kube_pod_owner", pods, "owner_is_controller!=\"false\"") + range(length) + "))";
    }

    /** By kube-state-metrics, or else by cAdvisor. */
    String nodes() {
        return "count(count by (node) (" + select("kube_node_info", "node!=\"\"") + ")) or count(count by (node) ("
                + select("machine_cpu_cores", "node!=\"\"") + ")) or count(count by (instance) ("
                + select("machine_cpu_cores", "instance!=\"\"") + "))";
    }

    /** The matchers for the pods whose names begin with one of these. */
    static String pods(String namespace, Stream<String> stems) {
        return PromQl.equal("namespace", namespace) + ",pod=~"
                + PromQl.quote(stems.distinct().map(PromQl::literal).collect(Collectors.joining("|", "(?:", ").*")));
    }

    private String select(String metric, String... matchers) {
        return Stream.concat(
                        Stream.of(matchers),
                        labels.entrySet().stream().map(label -> PromQl.equal(label.getKey(), label.getValue())))
                .collect(Collectors.joining(",", metric + "{", "}"));
    }

    /** A second short, since Prometheus 2 counts a sample at either end, and would count it in two steps. */
    private static String range(Duration length) {
        return "[" + (length.toSeconds() - 1) + "s]";
    }
}
