package dev.trimtab.tools.report.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Volume;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.tools.report.advice.WorkloadAdvice;
import dev.trimtab.tools.report.read.ClusterReading;
import dev.trimtab.tools.report.read.ContainerUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One workload in a scenario, under this key. A kind that is not simulated becomes a Deployment. */
record ScenarioWorkload(WorkloadAdvice advice, ClusterReading cluster, ReplayedSteps recording, Key key) {
    private static final String LABEL = "trimtab.dev/workload";

    /** A count that lasts for fewer steps is a rollout's. */
    private static final int STEPS_HELD = 3;

    Stream<JsonNode> objects() {
        Stream<JsonNode> vpa = Optional.ofNullable(cluster.vpas().get(ref().id()))
                .map(own -> scaler(Kind.VPA, own.ref(), "targetRef"))
                .stream();
        return Streams.concat(
                Stream.of(manifest(advice.history().workload().sample().spec())),
                autoscaler().stream(),
                vpa.map(ScenarioWorkload::withoutBoosts));
    }

    Stream<JsonNode> rightSized() {
        return Stream.of(advice.sized())
                .filter(sized ->
                        !sized.equals(advice.history().workload().sample().spec()))
                .map(this::manifest);
    }

    /** Without a recording, the use that was sampled goes on for ever. */
    Stream<JsonNode> loads() {
        return advice.row().containers().stream().map(container -> {
            ContainerUse use = advice.history().use(container.name());
            ObjectNode load = Json.object().put("workload", key.toString()).put("container", container.name());
            boolean shared = autoscaler().isPresent();
            if (!use.recorded()) {
                return load.put(
                                shared ? "cpu" : "podCpu",
                                use.use().cpuMillis() * (shared ? advice.row().pods() : 1) + "m")
                        .put("podMemory", use.use().orZero(Resources.MEMORY).toString());
            }
            IntToDoubleFunction total = step -> recording.measured().get(step) ? use.totalMillicores(step) : Double.NaN;
            load.set(
                    shared ? "cpu" : "podCpu",
                    recording.curve(shared ? total : step -> use.totalMillicores(step) / use.pods(step), "1m"));
            return load.set(
                    "podMemory",
                    recording.curve(
                            step -> use.pods(step) > 0 ? Math.floor(use.mostBytes(step) / (1 << 20)) : Double.NaN,
                            "1Mi"));
        });
    }

    /** Where no autoscaler is simulated, the replicas are those that were recorded. */
    Stream<JsonNode> edits() {
        List<JsonNode> edits = new ArrayList<>();
        if (autoscaler().isPresent() || kind() == WorkloadKind.DAEMON_SET) {
            return edits.stream();
        }
        int held = ref().kind().endsWith("Job") ? 1 : STEPS_HELD;
        int replicas = recordedPods(recording.first());
        for (int step = recording.first(); step + held <= recording.steps().count(); step++) {
            int count = recordedPods(step);
            if (count != replicas
                    && IntStream.range(step, step + held)
                            .allMatch(later -> recording.measured().get(later) && recordedPods(later) == count)) {
                replicas = count;
                edits.add(Json.object()
                        .put(
                                "at",
                                recording
                                                .steps()
                                                .step()
                                                .multipliedBy(step - recording.first())
                                                .toSeconds() + "s")
                        .put("workload", key.toString())
                        .put("replicas", count));
            }
        }
        return edits.stream();
    }

    private int recordedPods(int step) {
        return advice.row().containers().stream()
                .map(container -> advice.history().use(container.name()))
                .filter(ContainerUse::recorded)
                .mapToInt(use -> use.pods(step))
                .max()
                .orElse(advice.row().pods());
    }

    /** Only CPU and memory have been recorded. */
    private Optional<JsonNode> autoscaler() {
        return Optional.ofNullable(cluster.autoscalers().get(ref().id()))
                .map(DeclaredAutoscaler::autoscaler)
                .filter(autoscaler -> autoscaler.fetched().isEmpty() && autoscaler.readsUsage())
                .map(autoscaler -> scaler(
                        autoscaler.isHpa() ? Kind.HPA : Kind.HORIZONTAL_SCALER, autoscaler.ref(), "scaleTargetRef"));
    }

    private JsonNode scaler(Kind kind, Ref scaler, String targetField) {
        ObjectNode spec = requireNonNull(cluster.manifests().get(scaler.id())).deepCopy();
        spec.putObject(targetField)
                .put("apiVersion", kind().apiVersion())
                .put("kind", kind().kind())
                .put("name", key.name());
        return kind.blank(scaler.key()).set("spec", spec);
    }

    /** The simulator has no other recommender either. */
    private static JsonNode withoutBoosts(JsonNode vpa) {
        vpa.findParents("startupBoost").forEach(parent -> ((ObjectNode) parent).remove("startupBoost"));
        vpa.withObject("/spec").remove("recommenders");
        return vpa;
    }

    private JsonNode manifest(PodSpec pod) {
        Pod sample = advice.history().workload().sample();
        JsonNode rules = rules(sample);
        ObjectNode manifest = Kind.of(kind()).blank(key);
        ObjectNode spec = manifest.putObject("spec")
                .put(
                        "replicas",
                        autoscaler().isPresent()
                                ? Math.max(1, recordedPods(recording.first()))
                                : recordedPods(recording.first()));
        String label = Hashing.farmHashFingerprint64()
                .hashString(key.toString(), UTF_8)
                .toString();
        spec.withObject("/selector/matchLabels").put(LABEL, "w" + label);
        if (kind() == WorkloadKind.DEPLOYMENT && rules.hasNonNull("strategy")) {
            spec.set("strategy", rules.get("strategy"));
        }
        ObjectNode metadata = spec.withObject("/template/metadata");
        metadata.set(
                "labels",
                Json.tree(new TreeMap<>(Maps.filterKeys(
                        sample.labels(), name -> !name.endsWith("-hash") && !name.endsWith("/pod-name")))));
        metadata.withObjectProperty("labels").put(LABEL, "w" + label);
        metadata.set(
                "annotations",
                Json.tree(new TreeMap<>(Maps.filterKeys(
                        sample.annotations(),
                        name -> name.startsWith("cluster-autoscaler.kubernetes.io/")
                                || name.equals(Pod.DO_NOT_DISRUPT)))));

        ObjectNode template = spec.withObject("/template/spec").put("priority", pod.priority());
        rules.path("placement").forEachEntry(template::set);
        pod.containers().forEach(container -> add(template.withArrayProperty("containers"), container));
        pod.initContainers().forEach(container -> add(template.withArrayProperty("initContainers"), container));
        for (Volume volume : pod.volumes()) {
            if (volume instanceof Volume.Local(String name)) {
                template.withArrayProperty("volumes")
                        .addObject()
                        .put("name", name)
                        .putObject("emptyDir");
            }
        }
        return manifest;
    }

    /** A custom kind's are those of the ReplicaSet through which it owns its pods. */
    private JsonNode rules(Pod sample) {
        return Stream.concat(Stream.of(ref()), Stream.ofNullable(sample.owner()))
                .flatMap(owner -> Stream.ofNullable(cluster.manifests().get(owner.id())))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static void add(ArrayNode containers, Container container) {
        ObjectNode added = containers.addObject().put("name", container.name());
        container
                .requests()
                .amounts()
                .forEach((name, amount) ->
                        added.withObject("/resources/requests").put(name, amount.toString()));
        container
                .limits()
                .amounts()
                .forEach((name, amount) -> added.withObject("/resources/limits").put(name, amount.toString()));
        container
                .hostPorts()
                .forEach(port -> added.withArrayProperty("ports")
                        .addObject()
                        .put("hostPort", port.port())
                        .put("protocol", port.protocol()));
        container
                .restartOnResize()
                .forEach(name -> added.withArrayProperty("resizePolicy")
                        .addObject()
                        .put("resourceName", name)
                        .put("restartPolicy", "RestartContainer"));
        if (container.sidecar()) {
            added.put("restartPolicy", "Always");
        }
    }

    private WorkloadKind kind() {
        return WorkloadKind.named(ref().kind())
                .filter(Set.of(WorkloadKind.STATEFUL_SET, WorkloadKind.DAEMON_SET)::contains)
                .orElse(WorkloadKind.DEPLOYMENT);
    }

    private Ref ref() {
        return advice.history().workload().ref();
    }
}
