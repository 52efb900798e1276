package dev.trimtab.scaler.horizontal.spec;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import dev.trimtab.api.horizontal.HorizontalScalerStatus;
import dev.trimtab.api.horizontal.HorizontalScalerStatus.ConditionStatus;
import dev.trimtab.api.horizontal.HorizontalScalerStatus.CurrentValue;
import dev.trimtab.api.horizontal.HorizontalScalerStatus.MetricStatus;
import dev.trimtab.api.horizontal.HorizontalScalerStatus.SourceStatus;
import dev.trimtab.api.horizontal.MetricSpec;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts between the policy's status and the API's. */
public final class HpaStatuses {
    private static final int MOST_SUMMED_UP = 3;

    private HpaStatuses() {}

    /** A status that cannot be read counts as none, and is replaced at the next pass. */
    static Status read(@Nullable HorizontalScalerStatus status) {
        if (status == null) {
            return Status.NONE;
        }
        try {
            String scaled = status.lastScaleTime();
            return new Status(
                    Objects.requireNonNullElse(status.observedGeneration(), 0L),
                    Objects.requireNonNullElse(status.currentReplicas(), 0),
                    Objects.requireNonNullElse(status.desiredReplicas(), 0),
                    scaled == null ? null : Instant.parse(scaled),
                    Objects.requireNonNullElse(status.currentMetrics(), List.<MetricStatus>of()).stream()
                            .map(HpaStatuses::measurement)
                            .toList(),
                    conditions(Objects.requireNonNullElse(status.conditions(), List.of())),
                    new Floors.Windows(window(status.openWindow()), window(status.nextWindow())));
        } catch (IllegalArgumentException | DateTimeException _) {
            return Status.NONE;
        }
    }

    public static HorizontalScalerStatus write(DeclaredAutoscaler declared, Status status) {
        return new HorizontalScalerStatus(
                status.observedGeneration(),
                Objects.toString(status.lastScaleTime(), null),
                status.currentReplicas(),
                status.desiredReplicas(),
                IntStream.range(0, status.metrics().size())
                        .mapToObj(i -> metric(declared, i, status.metrics().get(i)))
                        .toList(),
                status.conditions().entrySet().stream()
                        .map(entry -> new ConditionStatus(
                                name(entry.getKey()),
                                entry.getValue().status(),
                                entry.getValue().reason(),
                                entry.getValue().message(),
                                entry.getValue().since().toString()))
                        .toList(),
                declared.autoscaler().isHpa()
                        ? null
                        : summary(declared.autoscaler().metrics(), status.metrics()),
                window(status.windows().open()),
                window(status.windows().next()));
    }

    private static Schedule.@Nullable Window window(HorizontalScalerStatus.@Nullable WindowStatus stored) {
        return stored == null
                ? null
                : new Schedule.Window(
                        String.valueOf(stored.name()),
                        stored.minReplicas(),
                        Instant.parse(String.valueOf(stored.start())),
                        Instant.parse(String.valueOf(stored.end())));
    }

    private static HorizontalScalerStatus.@Nullable WindowStatus window(Schedule.@Nullable Window window) {
        return window == null
                ? null
                : new HorizontalScalerStatus.WindowStatus(
                        window.name(),
                        window.minReplicas(),
                        window.start().toString(),
                        window.end().toString());
    }

    /** As {@code kubectl get hpa} shows its targets: {@code cpu: 45%/50%, queue_depth: 12/10}. */
    private static String summary(List<Metric> metrics, List<Measurement> measured) {
        return IntStream.range(0, Math.min(metrics.size(), MOST_SUMMED_UP))
                .mapToObj(index -> {
                    Metric metric = metrics.get(index);
                    String name = switch (metric) {
                        case Metric.OfResource resource -> resource.resource();
                        case Metric.Adapted adapted -> adapted.name();
                        case Metric.OfQuery _ -> "query";
                        case Metric.Invalid _ -> "invalid";
                    };
                    String current =
                            index >= measured.size() || measured.get(index).failed()
                                    ? "<unknown>"
                                    : metric.readable(measured.get(index).level());
                    return name + ": " + current
                            + metric.goal()
                                    .map(target -> "/" + metric.readable(target.amount()))
                                    .orElse("");
                })
                .collect(Collectors.joining(
                        ", ",
                        "",
                        metrics.size() > MOST_SUMMED_UP ? " + " + (metrics.size() - MOST_SUMMED_UP) + " more" : ""));
    }

    private static Map<Status.Type, Condition> conditions(List<ConditionStatus> given) {
        Map<Status.Type, Condition> conditions = new EnumMap<>(Status.Type.class);
        for (Status.Type type : Status.Type.values()) {
            given.stream()
                    .filter(it -> name(type).equals(it.type()))
                    .forEach(it -> conditions.put(type, Fields.condition(Json.tree(it))));
        }
        return conditions;
    }

    private static String name(Status.Type type) {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, type.name());
    }

    private static Measurement measurement(MetricStatus metric) {
        SourceStatus source = switch (Metric.Source.ofType(metric.type())) {
            case RESOURCE -> metric.resource();
            case CONTAINER_RESOURCE -> metric.containerResource();
            case PODS -> metric.pods();
            case OBJECT -> metric.object();
            case EXTERNAL -> metric.external();
            case PROMETHEUS -> metric.prometheus();
            case UNKNOWN -> null;
        };
        CurrentValue current = source == null ? null : source.current();
        return current == null
                ? Measurement.FAILED
                : new Measurement(
                        current.averageUtilization(),
                        thousandths(current.averageValue()),
                        thousandths(current.value()));
    }

    private static MetricStatus metric(DeclaredAutoscaler declared, int index, Measurement measured) {
        Metric metric = declared.autoscaler().metrics().get(index);
        if (measured.failed()) {
            return new MetricStatus("", null, null, null, null, null, null);
        }
        String type = metric.source().type();
        CurrentValue current = new CurrentValue(
                quantity(metric, measured.value()), quantity(metric, measured.average()), measured.utilization());
        if (metric instanceof Metric.OfResource(String resource, String container, Target _)) {
            return container.isEmpty()
                    ? new MetricStatus(
                            type, new SourceStatus(resource, null, null, null, current), null, null, null, null, null)
                    : new MetricStatus(
                            type,
                            null,
                            new SourceStatus(resource, container, null, null, current),
                            null,
                            null,
                            null,
                            null);
        }
        MetricSpec spec = requireNonNull(declared.spec().metrics()).get(index);
        MetricSpec.ObjectSource object = spec.object();
        return new MetricStatus(
                type,
                null,
                null,
                named(spec.pods(), current),
                object == null
                        ? null
                        : new SourceStatus(null, null, object.describedObject(), object.metric(), current),
                named(spec.external(), current),
                spec.prometheus() == null ? null : new SourceStatus(null, null, null, null, current));
    }

    private static @Nullable SourceStatus named(MetricSpec.@Nullable NamedSource source, CurrentValue current) {
        return source == null ? null : new SourceStatus(null, null, null, source.metric(), current);
    }

    private static @Nullable Long thousandths(@Nullable String quantity) {
        return quantity == null ? null : Quantity.parse(quantity).milli();
    }

    private static @Nullable String quantity(Metric metric, @Nullable Long thousandths) {
        return thousandths == null ? null : metric.quantity(thousandths);
    }
}
