package dev.trimtab.scaler.horizontal.live;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.reporting.Gauges;
import dev.trimtab.scaler.horizontal.replicas.Evaluation;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Current against desired for each autoscaler, and the HPA controller's series under their own names. */
public final class HorizontalMetrics {
    private static final String UPSTREAM = "horizontal_pod_autoscaler_controller_";

    private final MeterRegistry registry;
    private final Gauges current;
    private final Gauges desired;
    private final Gauges upstreamDesired;
    private final Gauges count;
    private final Set<Ref.Id> known = ConcurrentHashMap.newKeySet();

    public HorizontalMetrics(MeterRegistry registry) {
        this.registry = registry;
        current = new Gauges(registry, "trimtab_horizontal_current_replicas", "The target's spec.replicas");
        desired = new Gauges(
                registry, "trimtab_horizontal_desired_replicas", "The replicas that the autoscaler last decided on");
        upstreamDesired =
                new Gauges(registry, UPSTREAM + "desired_replicas", "The replicas that the autoscaler last decided on");
        count = new Gauges(
                registry, UPSTREAM + "num_horizontal_pod_autoscalers", "HPAs and HorizontalScalers that are evaluated");
        count.set(0);
    }

    void record(Autoscaler autoscaler, Evaluation evaluation, Duration took) {
        Ref.Id id = autoscaler.ref().id();
        Status status = evaluation.status();
        current.set(status.currentReplicas(), labels(id));
        desired.set(status.desiredReplicas(), labels(id));
        // These labels cannot tell an HPA from a HorizontalScaler of the same name, which stands down if the target is
        // the same too.
        if (evaluation.outcome().reason() != HorizontalReason.TARGET_HAS_HPA) {
            upstreamDesired.set(status.desiredReplicas(), upstreamLabels(id));
        }
        if (known.add(id)) {
            recount();
        }

        String action = evaluation.outcome().action() == Action.HOLD
                ? "none"
                : evaluation.outcome().action().label().replace('-', '_');
        String error = error(evaluation);
        registry.counter(UPSTREAM + "reconciliations", "action", action, "error", error)
                .increment();
        Timer.builder(UPSTREAM + "reconciliation_duration")
                .tags("action", action, "error", error)
                .serviceLevelObjectives(
                        Duration.ofMillis(1),
                        Duration.ofMillis(16),
                        Duration.ofMillis(128),
                        Duration.ofMillis(1024),
                        Duration.ofMillis(8192))
                .register(registry)
                .record(took);
        for (int i = 0; i < status.metrics().size(); i++) {
            Metric metric = autoscaler.metrics().get(i);
            String failure = metric instanceof Metric.Invalid ? "spec" : "internal";
            registry.counter(
                            UPSTREAM + "metric_computation",
                            "action",
                            action,
                            "error",
                            status.metrics().get(i).failed() ? failure : "none",
                            "metric_type",
                            metric.source().type())
                    .increment();
        }
    }

    void forget(Ref.Id id) {
        if (known.remove(id)) {
            current.drop(labels(id));
            desired.drop(labels(id));
            upstreamDesired.drop(upstreamLabels(id));
            recount();
        }
    }

    private synchronized void recount() {
        count.set(known.size());
    }

    private static String error(Evaluation evaluation) {
        if (evaluation.outcome().notice() != Decision.Notice.WARNING) {
            return "none";
        }
        boolean inSpec = evaluation.outcome().reason() == HorizontalReason.TARGET_HAS_HPA
                || evaluation
                        .status()
                        .reason(Status.Type.SCALING_ACTIVE)
                        .equals(HorizontalReason.INVALID_METRIC_SOURCE_TYPE.code());
        return inSpec ? "spec" : "internal";
    }

    private static String[] labels(Ref.Id id) {
        return new String[] {
            "kind",
            id.kind(),
            "namespace",
            id.key().namespace(),
            "name",
            id.key().name()
        };
    }

    private static String[] upstreamLabels(Ref.Id id) {
        return new String[] {
            "namespace", id.key().namespace(), "hpa_name", id.key().name()
        };
    }
}
