package dev.trimtab.scaler.vertical.recommender;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads recommendations off a {@link UsageHistory}. A resource without a single sample gets none. */
public record Recommender(RecommenderConfig config) {
    private static final int MILLICORES = 1000;

    /** The estimate within the policy's bounds. */
    public Recommendation recommend(UsageHistory history, ResourcePolicy policy) {
        return clamp(estimate(history, policy, Set.of(), _ -> true), policy);
    }

    /** The estimate of the containers that are present, before any bound; {@code wholeCores} names the containers whose CPU is rounded up to cores. */
    public Recommendation estimate(
            UsageHistory history, ResourcePolicy policy, Set<String> wholeCores, Predicate<String> present) {
        Map<String, ContainerHistory> included = new HashMap<>(history.containers());
        included.keySet().removeIf(name -> policy.of(name).off() || !present.test(name));
        Map<String, ContainerRecommendation> estimates = new HashMap<>();
        included.forEach((name, container) -> {
            long coreMultiple = config.integerCpu() && wholeCores.contains(name) ? MILLICORES : 1;
            estimates.put(name, estimate(container, policy.of(name), 1.0 / included.size(), coreMultiple));
        });
        estimates.values().removeIf(estimate -> estimate.target().isEmpty());
        return new Recommendation(estimates);
    }

    public Recommendation clamp(Recommendation estimate, ResourcePolicy policy) {
        Map<String, ContainerRecommendation> clamped = new HashMap<>(estimate.containers());
        for (String resource : ContainerPolicy.RESOURCES) {
            clamped.replaceAll((name, each) -> each.map(resource, amount -> clamp(policy.of(name), resource, amount)));
        }
        return new Recommendation(clamped);
    }

    private Quantity clamp(ContainerPolicy policy, String resource, Quantity amount) {
        Quantity clamped = policy.clamp(resource, amount);
        Quantity global = config.maxAllowed().get(resource);
        return global == null || policy.maxAllowed().has(resource) ? clamped : clamped.min(global);
    }

    private ContainerRecommendation estimate(
            ContainerHistory container, ContainerPolicy policy, double share, long coreMultiple) {
        Map<String, Quantity> lower = new HashMap<>();
        Map<String, Quantity> target = new HashMap<>();
        Map<String, Quantity> upper = new HashMap<>();
        for (String resource : ContainerPolicy.RESOURCES) {
            boolean cpu = resource.equals(Resources.CPU);
            Histogram usage = cpu ? container.cpu() : container.memory();
            if (!policy.controls(resource) || usage.isEmpty()) {
                continue;
            }
            RecommenderConfig.Estimation rule = cpu ? config.cpu() : config.memory();
            double confidence = container.confidence(rule.confidenceInterval());
            Function<Double, UsageEstimator> base = fraction ->
                    UsageEstimator.percentile(fraction, cpu ? MILLICORES : 1.0).withMargin(config.margin());
            Function<UsageEstimator, Quantity> finish = estimator -> quantity(
                    cpu,
                    estimator
                            .atLeast(UsageEstimator.scale(rule.podMinimum(), share))
                            .roundedUpTo(rule.roundTo())
                            .roundedUpTo(cpu ? coreMultiple : 1)
                            .estimate(usage, confidence));
            Quantity middle = finish.apply(base.apply(rule.targetPercentile()));
            target.put(resource, middle);
            // Flags may give percentiles in any order, and a target outside its bounds would evict without end.
            lower.put(
                    resource,
                    finish.apply(base.apply(rule.lowerPercentile()).loweredByDoubt())
                            .min(middle));
            upper.put(
                    resource,
                    finish.apply(base.apply(rule.upperPercentile()).raisedByDoubt())
                            .max(middle));
        }
        Resources targets = new Resources(target);
        return new ContainerRecommendation(targets, new Resources(lower), new Resources(upper), targets);
    }

    private Quantity quantity(boolean cpu, long amount) {
        if (cpu) {
            return Quantity.millicores(amount);
        }
        return Quantity.of(amount, config.binaryMemory() ? Quantity.Notation.BINARY : Quantity.Notation.DECIMAL);
    }
}
