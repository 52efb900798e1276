package dev.trimtab.lab.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One namespace that does its worst without passing a limit. */
final class HostileNamespace {
    static final String NAME = "hostile";

    /** With these numbers each kind comes within a tenth of its namespace's limit on memory. */
    private static final int LARGE_SCALERS = 128;

    private static final int LARGE_DEPLOYMENTS = 36;
    private static final int IHPAS = 30;

    /** Of the IHPAs, so many wait for their histories, and as many for their present values. */
    private static final int HANGING = 6;

    /** More than {@code --max-disruptions}. */
    static final int FRAGILE_WORKLOADS = 55;

    private static final String TARGET = "{apiVersion: apps/v1, kind: Deployment, name: %s}";

    private final Kube kube;
    private int rewrites;

    HostileNamespace(Kube kube) {
        this.kube = kube;
    }

    void doItsWorst() {
        kube.apply(Kind.NAMESPACE.blank(Key.clusterWide(NAME)));
        IntStream.range(0, FRAGILE_WORKLOADS)
                .forEach(number -> kube.apply(Neighbour.deployment(NAME, "fragile-" + number, 2, "1m")));
        IntStream.range(0, IHPAS).forEach(this::addIhpa);
        IntStream.range(0, LARGE_DEPLOYMENTS).forEach(this::addLargeDeployment);
        IntStream.range(0, LARGE_SCALERS).forEach(this::addLargeScalers);
        Patience.within(
                Patience.LIMIT,
                () -> kube.list("Pod", NAME).stream()
                                .filter(pod -> Kube.holds(pod, "Ready"))
                                .count()
                        == 2 * FRAGILE_WORKLOADS);
        kube.list("Pod", NAME)
                .forEach(pod -> kube.annotate("Pod", Fields.key(pod).toString(), Behaviour.PREFIX + "ready", "true"));
        IntStream.range(0, FRAGILE_WORKLOADS).forEach(this::haveEvictedForGood);
    }

    /** Changes a costly IHPA, so that all of its metrics are trained again. */
    void keepBusy() {
        addIhpa(2 * HANGING + rewrites++ % (IHPAS - 2 * HANGING));
    }

    private void haveEvictedForGood(int number) {
        kube.annotate("Deployment", NAME + "/fragile-" + number, Behaviour.PREFIX + "ready", "false");
        kube.apply(Neighbour.vpa(NAME, "fragile-" + number, "5m"));
    }

    /** Four metrics, each with the longest history, the largest matrices and 60 KB of its own. */
    private void addIhpa(int number) {
        String name = number < HANGING
                ? SlowPrometheus.HISTORY_HANGS
                : number < 2 * HANGING ? SlowPrometheus.ALL_HANGS : "costly";
        apply(
                PredictiveKinds.IHPA,
                "forecast-" + number,
                "{metricProvider: {name: prometheus}, template: {spec: {scaleTargetRef: "
                        + TARGET.formatted("large-" + number) + ", maxReplicas: 1000, metrics: "
                        + many(4, metric -> """
                {type: External, external: {metric: {name: %s_%d}, target: {type: AverageValue, averageValue: 1m}},
                 fittingJob: {seasonality: yearly, customConfig: %s, changePointDetectionConfig:
                  {lag: %d, windowSize: 2016, trajectoryRows: 300, trajectoryFeatures: 50, testRows: 300, testFeatures: 50}}}""".formatted(name, metric, text(60_000, number, metric), 288 + rewrites))
                        + "}}}");
    }

    private void addLargeDeployment(int number) {
        kube.apply(Neighbour.deployment(NAME, "large-" + number, 0, "1m") + "      tolerations: "
                + many(1_800, item -> "{key: " + text(60, number, item) + ", operator: Exists}"));
    }

    /** The first few have a target, so their metrics are asked for. */
    private void addLargeScalers(int number) {
        String target = TARGET.formatted(number < 2 ? "fragile-" + number : "absent-" + number);
        apply(
                Kind.HORIZONTAL_SCALER,
                "large-" + number,
                "{scaleTargetRef: " + target + ", minReplicas: 2, maxReplicas: 2, metrics: "
                        + many(
                                16,
                                metric ->
                                        "{type: External, external: {target: {type: Value, value: 1}, metric: {name: m, selector: {matchLabels: {"
                                                + String.join(
                                                        ", ",
                                                        many(
                                                                96,
                                                                label -> text(30, metric, label) + ": "
                                                                        + text(60, number, 100 * metric + label)))
                                                + "}}}}}")
                        + "}");
        apply(
                Kind.VPA,
                "large-" + number,
                "{targetRef: " + TARGET.formatted("absent-" + number) + ", resourcePolicy: {containerPolicies: "
                        + many(
                                720,
                                policy -> "{containerName: " + text(60, number, policy) + ", minAllowed: {cpu: "
                                        + (policy + 1) + "m}}")
                        + "}}");
    }

    private void apply(Kind kind, String name, String spec) {
        kube.apply(kind.blank(new Key(NAME, name))
                .<JsonNode>set("spec", Json.documents(spec).getFirst()));
    }

    /** As text it is a YAML list. */
    private static List<String> many(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }

    /** No two are equal, so none can be shared in memory. */
    private static String text(int length, int object, int item) {
        return Strings.padEnd("t" + object + "-" + item, length, 'x');
    }
}
