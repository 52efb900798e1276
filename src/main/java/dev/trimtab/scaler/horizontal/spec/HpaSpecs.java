package dev.trimtab.scaler.horizontal.spec;

import static dev.trimtab.platform.cluster.decode.SpecFields.between;
import static dev.trimtab.platform.cluster.decode.SpecFields.quantity;
import static dev.trimtab.platform.cluster.decode.SpecFields.reference;
import static dev.trimtab.platform.cluster.decode.SpecFields.required;

import dev.trimtab.api.horizontal.BehaviorSpec;
import dev.trimtab.api.horizontal.HorizontalScalerSpec;
import dev.trimtab.api.horizontal.MetricSpec;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.MetricSpecs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a spec the defaults and checks that the API server gives an HPA, and a custom resource does not get. */
final class HpaSpecs {
    private static final Metric DEFAULT_METRIC = new Metric.OfResource(Resources.CPU, "", Target.utilization(80));

    private HpaSpecs() {}

    static Autoscaler read(Ref ref, long generation, HorizontalScalerSpec spec, Status status) {
        String namespace = ref.key().namespace();
        int min = between("spec.minReplicas", Objects.requireNonNullElse(spec.minReplicas(), 1), 0, Integer.MAX_VALUE);
        int max = between("spec.maxReplicas", spec.maxReplicas(), Math.max(1, min), Integer.MAX_VALUE);
        boolean hpa = ref.kind().equals(Kind.HPA.kind());
        List<Metric> metrics = new ArrayList<>();
        for (MetricSpec metric : Objects.requireNonNullElse(spec.metrics(), List.<MetricSpec>of())) {
            try {
                metrics.add(MetricSpecs.read("spec.metrics[" + metrics.size() + "]", metric, namespace));
            } catch (BadInput e) {
                // An HPA is the API server's to refuse. Left out of the view, it would not keep a HorizontalScaler off
                // its target.
                if (!hpa) {
                    throw e;
                }
                metrics.add(new Metric.Invalid(Metric.Source.ofType(metric.type()), String.valueOf(e.getMessage())));
            }
        }
        Floors floors = hpa ? Floors.NONE : FloorSpecs.read(spec);
        boolean schedulesOnly = !floors.schedules().isEmpty() && spec.metrics() != null && metrics.isEmpty();
        if (min == 0
                && !hpa
                && !schedulesOnly
                && metrics.stream()
                        .noneMatch(metric -> metric instanceof Metric.Fetched && !(metric instanceof Metric.OfPods))) {
            throw new BadInput(
                    "spec.minReplicas: 0 needs an Object, External or Prometheus metric, since no pod is left to measure"
                            + (floors.schedules().isEmpty()
                                    ? ""
                                    : ". To follow the schedules alone, write metrics: []"));
        }
        BehaviorSpec behavior = spec.behavior();
        return new Autoscaler(
                ref,
                generation,
                reference("spec.scaleTargetRef", spec.scaleTargetRef(), namespace),
                min,
                max,
                metrics.isEmpty() && !schedulesOnly ? List.of(DEFAULT_METRIC) : List.copyOf(metrics),
                behavior == null
                        ? null
                        : new Behavior(
                                rules("spec.behavior.scaleUp", behavior.scaleUp(), Behavior.DEFAULTS.up()),
                                rules("spec.behavior.scaleDown", behavior.scaleDown(), Behavior.DEFAULTS.down())),
                floors,
                status);
    }

    private static Behavior.Rules rules(String field, BehaviorSpec.@Nullable RulesSpec given, Behavior.Rules defaults) {
        if (given == null) {
            return defaults;
        }
        Integer window = given.stabilizationWindowSeconds();
        List<BehaviorSpec.PolicySpec> policies = given.policies();
        if (policies != null && policies.isEmpty()) {
            throw new BadInput(field + ".policies: must have at least one policy, or be left out");
        }
        Optional<Quantity> tolerance = quantity(field + ".tolerance", given.tolerance());
        if (tolerance.filter(it -> it.signum() < 0).isPresent()) {
            throw new BadInput(field + ".tolerance: must not be negative");
        }
        return new Behavior.Rules(
                window == null
                        ? defaults.stabilizationWindow()
                        : Duration.ofSeconds(between(field + ".stabilizationWindowSeconds", window, 0, 3600)),
                switch (Objects.requireNonNullElse(given.selectPolicy(), "Max")) {
                    case "Max" -> Behavior.Select.MAX;
                    case "Min" -> Behavior.Select.MIN;
                    case "Disabled" -> Behavior.Select.DISABLED;
                    default -> throw new BadInput(field + ".selectPolicy: must be Max, Min or Disabled");
                },
                policies == null
                        ? defaults.policies()
                        : IntStream.range(0, policies.size())
                                .mapToObj(i -> policy(field + ".policies[" + i + "]", policies.get(i)))
                                .toList(),
                tolerance.map(it -> it.value().doubleValue()).orElse(null));
    }

    private static Behavior.Policy policy(String field, BehaviorSpec.PolicySpec policy) {
        return new Behavior.Policy(
                switch (required(field + ".type", policy.type())) {
                    case "Pods" -> Behavior.Unit.PODS;
                    case "Percent" -> Behavior.Unit.PERCENT;
                    default -> throw new BadInput(field + ".type: must be Pods or Percent");
                },
                between(field + ".value", policy.value(), 1, Integer.MAX_VALUE),
                Duration.ofSeconds(between(field + ".periodSeconds", policy.periodSeconds(), 1, 1800)));
    }
}
