package dev.trimtab.scaler.vertical.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.api.vertical.AutoscalerStatus;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A VPA's status as the API has it. */
public final class VpaStatusJson {
    private static final FieldPath STATUS = new FieldPath("status");

    private VpaStatusJson() {}

    static VpaStatus read(@Nullable AutoscalerStatus status) {
        if (status == null) {
            return VpaStatus.NONE;
        }
        AutoscalerStatus.Recommended recommended = status.recommendation();
        Map<String, ContainerRecommendation> containers = STATUS
                .at("recommendation.containerRecommendations")
                .each(
                        recommended == null ? null : recommended.containerRecommendations(),
                        (field, container) -> Map.entry(
                                Objects.toString(container.containerName(), ""),
                                new ContainerRecommendation(
                                        field.at("target").resources(container.target()),
                                        field.at("lowerBound").resources(container.lowerBound()),
                                        field.at("upperBound").resources(container.upperBound()),
                                        field.at("uncappedTarget").resources(container.uncappedTarget()))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, _) -> first));
        return new VpaStatus(
                new Recommendation(containers),
                STATUS.at("conditions")
                        .each(
                                status.conditions(),
                                (field, condition) -> new VpaStatus.Entry(
                                        field.at("type").required(condition.type()),
                                        new Condition(
                                                Objects.toString(condition.status(), ""),
                                                Objects.toString(condition.reason(), ""),
                                                Objects.toString(condition.message(), ""),
                                                Objects.requireNonNullElse(
                                                        field.at("lastTransitionTime")
                                                                .time(condition.lastTransitionTime()),
                                                        Instant.EPOCH)),
                                        Objects.requireNonNullElse(condition.observedGeneration(), 0L))),
                Objects.requireNonNullElse(status.observedGeneration(), 0L));
    }

    /** A merge patch of the parts that differ from the VPA's own status, valid for this version of it alone. */
    public static ObjectNode patch(Vpa vpa, VpaStatus status) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", vpa.version());
        ObjectNode written = patch.putObject("status");
        if (!status.recommendation().equals(vpa.status().recommendation())) {
            ArrayNode containers = written.putObject("recommendation").putArray("containerRecommendations");
            status.recommendation().containers().forEach((name, advice) -> {
                ObjectNode container = containers.addObject().put("containerName", name);
                container.set("target", amounts(advice.target()));
                container.set("lowerBound", amounts(advice.lowerBound()));
                container.set("upperBound", amounts(advice.upperBound()));
                container.set("uncappedTarget", amounts(advice.uncappedTarget()));
            });
        }
        written.putArray("conditions")
                .addAll(status.conditions().stream()
                        .map(VpaStatusJson::condition)
                        .toList());
        if (status.observedGeneration() > 0) {
            written.put("observedGeneration", status.observedGeneration());
        }
        return patch;
    }

    public static ObjectNode amounts(Resources resources) {
        ObjectNode amounts = Json.object();
        resources
                .names()
                .forEach(name -> amounts.put(name, resources.orZero(name).toString()));
        return amounts;
    }

    private static JsonNode condition(VpaStatus.Entry entry) {
        Condition condition = entry.condition();
        return Json.tree(new AutoscalerStatus.StatusCondition(
                entry.type(),
                condition.status(),
                condition.since().equals(Instant.EPOCH)
                        ? null
                        : condition.since().toString(),
                condition.reason().isEmpty() ? null : condition.reason(),
                condition.message().isEmpty() ? null : condition.message(),
                entry.observedGeneration() == 0 ? null : entry.observedGeneration()));
    }
}
