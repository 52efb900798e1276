package dev.trimtab.tools.simulation.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.LimitRange;
import dev.trimtab.core.model.Namespace;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Volume;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.NamespaceRules;
import dev.trimtab.platform.cluster.decode.Workloads;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.nodes.buffer.Buffer;
import dev.trimtab.scaler.nodes.spec.BufferSpecs;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.Trainings;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import dev.trimtab.scaler.resizer.spec.DeclaredPolicy;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A variant's Kubernetes objects, read by the controller's own decoders. */
public record ScenarioObjects(
        List<Deployed> workloads,
        List<Budget> budgets,
        List<Namespace> namespaces,
        List<LimitRange> limitRanges,
        List<DeclaredAutoscaler> autoscalers,
        List<Vpa> vpas,
        List<Ihpa> ihpas,
        List<Sizing> sizings,
        List<Buffer> buffers,
        Table<Buffer.PodTemplate> podTemplates) {
    /** A number of pods, or a percentage of them. */
    public record Portion(int amount, boolean percent) {
        static Portion read(ScenarioField field) {
            field.check(field.text().matches("\\d{1,6}|(\\d{1,2}|100)%"), "must be a number of pods or a percentage");
            return new Portion(
                    Integer.parseInt(field.text().replace("%", "")),
                    field.text().endsWith("%"));
        }

        public int roundedUp(int pods) {
            return percent ? Math.ceilDiv(amount * pods, 100) : amount;
        }

        public int roundedDown(int pods) {
            return percent ? amount * pods / 100 : amount;
        }
    }

    static final int MOST_REPLICAS = 10_000;
    /** They come with most manifests, and bear on no scaler. */
    private static final Set<String> IGNORED = Set.of(
            "Service",
            "ServiceAccount",
            "ConfigMap",
            "Secret",
            "Ingress",
            "NetworkPolicy",
            "Role",
            "RoleBinding",
            "ClusterRole",
            "ClusterRoleBinding",
            "Endpoints",
            "VerticalPodAutoscalerCheckpoint");

    /** What these control is made by the simulation itself, or bears on no scaler. */
    private static final Set<String> MAKERS = Set.of(
            "Deployment",
            "ReplicaSet",
            "StatefulSet",
            "DaemonSet",
            "Service",
            "IntelligentHorizontalPodAutoscaler",
            "FittingJob");

    /** A workload, and how far a rollout may take it above and below its replicas. */
    public record Deployed(Workload workload, Portion surge, Portion unavailable) {}

    /** A PodDisruptionBudget. Its portion is {@code minAvailable}, or else {@code maxUnavailable}. */
    public record Budget(Key key, Selector selector, Portion portion, boolean minimum, boolean alwaysAllow) {}

    /** The object itself, or the items of a list as {@code kubectl get -o yaml} prints it, without what others of them make. */
    static Stream<ScenarioField> objectsIn(ScenarioField document) {
        Stream<ScenarioField> objects = document.at("kind").text().endsWith("List")
                ? document.at("items").items().stream()
                : Stream.of(document);
        return objects.filter(object -> object.at("metadata").at("ownerReferences").items().stream()
                .noneMatch(owner -> owner.at("controller").flag(false)
                        && MAKERS.contains(owner.at("kind").text())));
    }

    static Ref.Id idOf(ScenarioField object) {
        ScenarioField metadata = object.at("metadata");
        return new Ref.Id(
                object.at("kind").text(),
                new Key(
                        metadata.at("namespace")
                                .optional()
                                .map(ScenarioField::name)
                                .orElse("default"),
                        metadata.at("name").text()));
    }

    static ScenarioObjects read(Collection<ScenarioField> objects, FeatureGates gates) {
        ScenarioObjects all = new ScenarioObjects(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new Table<>());
        Map<ScenarioField, Ref> targets = new LinkedHashMap<>();
        objects.forEach(object -> all.add(object, gates, targets));
        Set<Ref.Id> known =
                all.workloads.stream().map(each -> each.workload().ref().id()).collect(Collectors.toSet());
        targets.forEach((field, target) -> field.check(known.contains(target.id()), "the scenario has no " + target));
        return all;
    }

    /** The workload that a field names as {@code NAME} or {@code NAMESPACE/NAME}. */
    Workload named(ScenarioField field) {
        String key = field.text().contains("/") ? field.text() : "default/" + field.text();
        List<Workload> found = workloads.stream()
                .map(Deployed::workload)
                .filter(each -> each.ref().key().toString().equals(key))
                .toList();
        field.check(
                found.size() == 1,
                "the scenario has " + (found.isEmpty() ? "no" : "more than one") + " workload " + key);
        return found.getFirst();
    }

    private void add(ScenarioField field, FeatureGates gates, Map<ScenarioField, Ref> targets) {
        Ref.Id id = idOf(field);
        if (IGNORED.contains(id.kind())) {
            return;
        }
        ObjectNode object = (ObjectNode) field.json();
        object.remove("status");
        object.withObjectProperty("metadata")
                .put("name", field.at("metadata").at("name").name())
                .put("namespace", id.key().namespace())
                .put("uid", id.toString())
                .put("generation", 1);
        ScenarioField spec = field.at("spec");
        switch (id.kind()) {
            case "Namespace" -> namespaces.add(NamespaceRules.namespace(object));
            case "LimitRange" -> limitRanges.add(spec.decoding(() -> NamespaceRules.limitRange(object)));
            case "Deployment", "StatefulSet", "DaemonSet" ->
                workloads.add(
                        deployed(field, object, WorkloadKind.named(id.kind()).orElseThrow()));
            case "PodDisruptionBudget" -> {
                boolean minimum = spec.at("minAvailable").given();
                spec.check(minimum != spec.at("maxUnavailable").given(), "needs either minAvailable or maxUnavailable");
                budgets.add(new Budget(
                        id.key(),
                        spec.at("selector")
                                .decoding(() -> NamespaceRules.budget(object).selector()),
                        Portion.read(spec.at(minimum ? "minAvailable" : "maxUnavailable")),
                        minimum,
                        object.at("/spec/unhealthyPodEvictionPolicy").asText().equals("AlwaysAllow")));
            }
            case "HorizontalPodAutoscaler", "HorizontalScaler" -> {
                Kind kind = id.kind().equals(Kind.HPA.kind()) ? Kind.HPA : Kind.HORIZONTAL_SCALER;
                field.at("apiVersion")
                        .check(
                                !object.path("apiVersion").asText().equals("autoscaling/v1"),
                                "must be " + kind.apiVersion());
                // Read as a HorizontalScaler first, since no API server has checked it.
                field.decoding(() -> DeclaredAutoscaler.read(Kind.HORIZONTAL_SCALER, object));
                autoscalers.add(DeclaredAutoscaler.read(kind, object));
                targets.put(
                        spec.at("scaleTargetRef"),
                        autoscalers.getLast().autoscaler().target());
            }
            case "VerticalPodAutoscaler" -> {
                vpas.add(field.decoding(() -> new VpaReader(gates).read(object)));
                spec.check(
                        !gates.startupBoost() || object.findValue("startupBoost") == null,
                        "a startupBoost is not simulated");
                targets.put(spec.at("targetRef"), vpas.getLast().target());
            }
            case "IntelligentHorizontalPodAutoscaler" -> {
                ihpas.add(field.decoding(() -> Ihpa.read(object, new Trainings(Set.of()))));
                spec.at("template")
                        .decoding(() -> DeclaredAutoscaler.read(
                                Kind.HORIZONTAL_SCALER,
                                Json.object().set("spec", ihpas.getLast().autoscaler())));
                targets.put(
                        spec.at("template").at("spec").at("scaleTargetRef"),
                        ihpas.getLast().scaling().target());
            }
            case "CapacityBuffer" -> buffers.add(field.decoding(() -> BufferSpecs.read(object)));
            case "PodTemplate" -> podTemplates.put(id.key(), field.decoding(() -> BufferSpecs.template(object)));
            case "ResizePolicy" -> {
                sizings.add(field.decoding(() -> DeclaredPolicy.read(object).sizing()));
                targets.put(spec.at("targetRef"), sizings.getLast().target());
            }
            default -> throw field.at("kind").fault(id.kind() + " is not simulated");
        }
    }

    private static Deployed deployed(ScenarioField field, ObjectNode object, WorkloadKind kind) {
        ScenarioField spec = field.at("spec");
        spec.at("replicas").integer(0, MOST_REPLICAS, 1);
        ScenarioField containers = spec.at("template").at("spec").at("containers");
        containers.check(!containers.items().isEmpty(), "needs at least one container");
        for (ScenarioField container : containers.items()) {
            container.at("name").name();
            container.at("resources").at("requests").entries().values().forEach(amount -> amount.amount(1L << 50));
            container.at("resources").at("limits").entries().values().forEach(amount -> amount.amount(1L << 50));
        }
        // The API server gives a pod's limit as its request where it has none.
        for (JsonNode container : object.at("/spec/template/spec/containers")) {
            if (container.path("resources") instanceof ObjectNode resources) {
                resources
                        .path("limits")
                        .forEachEntry((name, limit) ->
                                resources.withObjectProperty("requests").putIfAbsent(name, limit));
            }
        }
        Workload workload = spec.decoding(() -> Workloads.read(kind, object));
        spec.at("selector")
                .check(
                        !workload.selector().requirements().isEmpty()
                                && workload.selector()
                                        .matches(workload.template().labels()),
                        "must match the template's labels");
        spec.at("template")
                .at("spec")
                .at("volumes")
                .check(
                        workload.template().spec().volumes().stream().allMatch(Volume.Local.class::isInstance),
                        "persistent volumes are not simulated");
        Portion none = new Portion(0, false);
        if (kind != WorkloadKind.DEPLOYMENT) {
            return new Deployed(workload, none, new Portion(1, false));
        }
        if (object.at("/spec/strategy/type").asText().equals("Recreate")) {
            return new Deployed(workload, none, new Portion(100, true));
        }
        Function<String, Portion> rolling = name -> spec.at("strategy")
                .at("rollingUpdate")
                .at(name)
                .optional()
                .map(Portion::read)
                .orElse(new Portion(25, true));
        return new Deployed(workload, rolling.apply("maxSurge"), rolling.apply("maxUnavailable"));
    }
}
