package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.horizontal.BehaviorSpec;
import dev.trimtab.api.horizontal.FallbackSpec;
import dev.trimtab.api.horizontal.HorizontalScalerSpec;
import dev.trimtab.api.horizontal.MetricSpec;
import dev.trimtab.api.horizontal.ObjectReference;
import dev.trimtab.api.horizontal.ScheduleSpec;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.horizontal.live.Queries;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns KEDA's ScaledObject into the HorizontalScaler that does the same, where there is one. */
final class ScaledObjects {
    static final Kind KIND = new Kind("keda.sh/v1alpha1", "ScaledObject", "scaledobjects");

    private static final Set<String> TRIGGERS = Set.of("prometheus", "cron", Resources.CPU, Resources.MEMORY);
    private static final int USUAL_MAXIMUM = 100;
    private static final int USUAL_POLL_SECONDS = 30;

    /** The scaler is null where the object stays with KEDA. */
    record Conversion(Finding finding, @Nullable JsonNode scaler) {}

    private final JsonNode spec;
    private final Key key;
    private final List<MetricSpec> metrics = new ArrayList<>();
    private final List<ScheduleSpec> schedules = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();

    private ScaledObjects(JsonNode object) {
        spec = object.path("spec");
        key = Fields.key(object);
    }

    static Conversion convert(JsonNode object) {
        String subject = new Ref.Id(KIND.kind(), Fields.key(object)).toString();
        ScaledObjects conversion = new ScaledObjects(object);
        Optional<String> obstacle = conversion.obstacle();
        if (obstacle.isPresent()) {
            return new Conversion(Finding.changed(subject, "it stays with KEDA, since " + obstacle.get()), null);
        }
        try {
            JsonNode scaler = conversion.scaler();
            var _ = DeclaredAutoscaler.read(Kind.HORIZONTAL_SCALER, scaler);
            if (Fields.annotations(object).keySet().stream()
                    .anyMatch(name -> name.startsWith("autoscaling.keda.sh/paused"))) {
                conversion.notes.add("KEDA's pause does not carry over, so use `trimtab pause`");
            }
            return new Conversion(
                    Finding.of(
                            subject,
                            Stream.concat(
                                            Stream.of("the HorizontalScaler below takes its place"),
                                            conversion.notes.stream())
                                    .toList()),
                    scaler);
        } catch (BadInput e) {
            return new Conversion(
                    Finding.refused(
                            subject,
                            "as a HorizontalScaler, " + Secrets.without(object, String.valueOf(e.getMessage()))),
                    null);
        }
    }

    /** Two autoscalers cannot share a workload, so one trigger that stays keeps them all. */
    private Optional<String> obstacle() {
        List<String> others = spec.path("triggers")
                .valueStream()
                .map(trigger -> trigger.path("type").asText())
                .filter(type -> !TRIGGERS.contains(type))
                .distinct()
                .toList();
        if (!others.isEmpty()) {
            return Optional.of("Trimtab has no trigger " + String.join(" or ", others));
        }
        if (!spec.at("/advanced/scalingModifiers").isEmpty()) {
            return Optional.of("Trimtab has no scalingModifiers");
        }
        return spec.hasNonNull("idleReplicaCount")
                        && spec.path("minReplicaCount").asInt() > 1
                ? Optional.of("Trimtab has no idleReplicaCount beside a higher minimum")
                : Optional.empty();
    }

    private JsonNode scaler() {
        if (spec.path("triggers").isEmpty()) {
            throw new BadInput("spec.triggers: is required");
        }
        spec.path("triggers").forEach(this::add);
        JsonNode target = spec.path("scaleTargetRef");
        JsonNode behavior = spec.at("/advanced/horizontalPodAutoscalerConfig/behavior");
        if (spec.has("cooldownPeriod")) {
            notes.add("the step to zero waits for the scale-down window, not for cooldownPeriod");
        }
        return Kind.HORIZONTAL_SCALER
                .blank(key)
                .set(
                        "spec",
                        Json.tree(new HorizontalScalerSpec(
                                new ObjectReference(
                                        target.path("apiVersion").asText("apps/v1"),
                                        target.path("kind").asText("Deployment"),
                                        target.path("name").textValue()),
                                minimum(),
                                spec.path("maxReplicaCount").asInt(USUAL_MAXIMUM),
                                metrics,
                                behavior.isObject() ? Json.bind(behavior, BehaviorSpec.class) : null,
                                schedules.isEmpty() ? null : schedules,
                                fallback())));
    }

    private int minimum() {
        int minimum = spec.hasNonNull("idleReplicaCount")
                ? 0
                : spec.path("minReplicaCount").asInt();
        if (minimum > 0 || metrics.stream().allMatch(metric -> metric.prometheus() != null)) {
            return minimum;
        }
        notes.add("minReplicas is 1, since a pod that runs always uses some CPU and memory");
        return 1;
    }

    private @Nullable FallbackSpec fallback() {
        JsonNode given = spec.path("fallback");
        if (given.path("replicas").asInt() < 1) {
            return null;
        }
        notes.add("the fallback is a floor, and applies only while every metric fails");
        return new FallbackSpec(
                given.path("replicas").asInt(),
                given.path("failureThreshold").asInt()
                        * spec.path("pollingInterval").asInt(USUAL_POLL_SECONDS));
    }

    private void add(JsonNode trigger) {
        JsonNode settings = trigger.path("metadata");
        String type = trigger.path("type").asText();
        switch (type) {
            case "cron" ->
                schedules.add(new ScheduleSpec(
                        trigger.path("name").asText("cron-" + (schedules.size() + 1)),
                        settings.path("start").textValue(),
                        settings.path("end").textValue(),
                        settings.path("timezone").textValue(),
                        settings.path("desiredReplicas").asInt()));
            case "prometheus" -> metrics.add(query(trigger, settings));
            default -> metrics.add(usage(type, trigger, settings));
        }
    }

    /** The trigger's address is not repeated, since it may hold a password. */
    private MetricSpec query(JsonNode trigger, JsonNode settings) {
        notes.add("run Trimtab with " + Queries.FLAG + "=" + key.namespace()
                + ", and give it the trigger's server, credentials and headers by --prometheus-url and its flags");
        if (settings.path("activationThreshold").asDouble() > 0) {
            notes.add("there is no activationThreshold, so any value above zero starts a pod");
        }
        if (settings.path("ignoreNullValues").asBoolean(true)) {
            notes.add(
                    "an empty answer holds the replicas, where KEDA reads zero; for that, end the query with `or vector(0)`");
        }
        return new MetricSpec(
                "Prometheus",
                null,
                null,
                null,
                null,
                null,
                new MetricSpec.QuerySource(
                        settings.path("query").textValue(),
                        target(trigger.path("metricType").asText("AverageValue"), settings.path("threshold"))));
    }

    private static MetricSpec usage(String resource, JsonNode trigger, JsonNode settings) {
        MetricSpec.TargetSpec target = target(
                trigger.path("metricType").asText(settings.path("type").asText("Utilization")), settings.path("value"));
        String container = settings.path("containerName").asText();
        return container.isEmpty()
                ? new MetricSpec(
                        "Resource", new MetricSpec.ResourceSource(resource, target), null, null, null, null, null)
                : new MetricSpec(
                        "ContainerResource",
                        null,
                        new MetricSpec.ContainerSource(resource, container, target),
                        null,
                        null,
                        null,
                        null);
    }

    private static MetricSpec.TargetSpec target(String type, JsonNode given) {
        JsonNode amount = given.isMissingNode() ? null : given;
        return switch (type) {
            case "Utilization" -> new MetricSpec.TargetSpec(type, null, null, given.asInt());
            case "Value" -> new MetricSpec.TargetSpec(type, amount, null, null);
            default -> new MetricSpec.TargetSpec(type, null, amount, null);
        };
    }
}
