package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.PodSpecs;
import dev.trimtab.scaler.horizontal.HorizontalScaler;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.horizontal.spec.Status;
import dev.trimtab.testing.Builders;
import dev.trimtab.testing.MiniCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deployment {@code web} under one autoscaler, on a virtual clock. Its pods request 200m and 100Mi. */
public final class Rig extends MiniCluster {
    static final Instant START = Instant.parse("2025-01-01T12:00:00Z");
    public static final String CPU_50 = cpu(50);
    static final String QUEUE =
            "{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 100}}}";
    static final String REQUESTS = "{containers: [{name: main, resources: {requests: {cpu: 200m, memory: 100Mi}}}]}";
    private static final Map<String, PodSpec> SPECS = new HashMap<>();

    final List<Autoscaler> others = new ArrayList<>();
    final Map<Key, PodUsage> samples = new HashMap<>();
    Autoscaler autoscaler;
    HorizontalScaler policy;
    Brakes brakes = Brakes.RELEASED;
    AdapterReading reading = new AdapterReading.Failed("no series");
    String selector = "app=web";
    String podSpec = REQUESTS;
    Instant now = START;
    int replicas;
    /** The pods that a rollout has added. */
    int surge;

    Evaluation last;

    /** The spec is YAML on one line, without braces or {@code scaleTargetRef}. */
    Rig(int replicas, String spec) {
        this.replicas = replicas;
        this.autoscaler = autoscaler(Kind.HORIZONTAL_SCALER, "web", "web", spec, "{}");
        restart(HorizontalConfig.DEFAULTS);
    }

    public static String cpu(int percent) {
        return "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: " + percent
                + "}}}";
    }

    static Autoscaler autoscaler(Kind kind, String name, String target, String spec, String status) {
        String yaml =
                "{metadata: {namespace: default, name: %s}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}, %s}, status: %s}"
                        .formatted(name, target, spec, status);
        return DeclaredAutoscaler.read(kind, Json.documents(yaml).getFirst()).autoscaler();
    }

    void restart(HorizontalConfig config) {
        Outcomes outcomes = new Outcomes(_ -> {});
        policy = new HorizontalScaler(
                config,
                view,
                () -> brakes.engaged(),
                outcomes,
                target -> Stream.concat(Stream.of(autoscaler), others.stream())
                        .filter(it -> it.target().id().equals(target))
                        .toList());
    }

    /** Replaces all pods by long-running ones with this CPU use; a negative one has no sample. */
    Rig pods(long... millicores) {
        view.pods().keys().forEach(key -> view.pods().put(key, null));
        samples.clear();
        for (long used : millicores) {
            pod("web", used, running(Duration.ofHours(1), "True", Duration.ofHours(1)));
        }
        return this;
    }

    /** As many pods as replicas, each with this CPU use. */
    Rig load(long millicores) {
        long[] each = new long[replicas];
        Arrays.fill(each, millicores);
        return pods(each);
    }

    Pod pod(String owner, long millicores, PodStatus status) {
        Key key = new Key("default", owner + "-" + view.pods().size());
        PodSpec spec = SPECS.computeIfAbsent(
                podSpec, yaml -> PodSpecs.read(Json.documents(yaml).getFirst(), "web"));
        Pod pod = new Pod(
                key,
                key.name(),
                START,
                null,
                Map.of("app", "web"),
                Map.of(),
                new Ref("apps/v1", "Deployment", new Key("default", owner), ""),
                "node",
                spec,
                status);
        view.pods().put(key, pod);
        if (millicores >= 0) {
            samples.put(key, Builders.usage(key, now, Duration.ofSeconds(30), millicores, 80 << 20));
        }
        return pod;
    }

    PodStatus running(Duration age, String ready, Duration sinceTransition) {
        return Builders.running(now.minus(age), ready.equals("True"), now.minus(sinceTransition));
    }

    Rig total(long value) {
        reading = new AdapterReading.Total(value * 1000, now);
        return this;
    }

    Scale scale() {
        return new Scale(autoscaler.target(), replicas, replicas + surge, selector);
    }

    /** Polls, evaluates, carries out any rescale, and lets a sync period go by. Returns the replicas. */
    int pass() {
        view.usage(new Usage(now, Map.copyOf(samples), null));
        return passWithoutPoll();
    }

    int passWithoutPoll() {
        last = policy.evaluate(
                autoscaler,
                scale(),
                autoscaler.fetched().stream().collect(Collectors.toMap(it -> it, _ -> reading)),
                now);
        if (last.rescale() != null) {
            policy.rescaled(autoscaler, last);
            replicas = last.rescale().to();
        }
        now = now.plusSeconds(15);
        return replicas;
    }

    /** The replicas after each of some passes, before each of which the inputs are set again. */
    List<Integer> passes(int count, Consumer<Rig> inputs) {
        return IntStream.range(0, count)
                .mapToObj(_ -> {
                    inputs.accept(this);
                    return pass();
                })
                .toList();
    }

    /** What the metrics ask for, before windows, rates and bounds. */
    int proposed() {
        pass();
        return Integer.parseInt(last.outcome().facts().getOrDefault("proposedReplicas", "-1"));
    }

    List<String> reasons() {
        return last.decisions().stream()
                .map(decision -> decision.reason().code())
                .toList();
    }

    String condition(Status.Type type) {
        return last.status().conditions().get(type).status() + " "
                + last.status().reason(type);
    }
}
