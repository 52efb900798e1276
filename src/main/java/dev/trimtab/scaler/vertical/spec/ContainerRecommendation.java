package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.util.function.UnaryOperator;

/** One container's recommendation. Another recommender may leave out the bounds. */
public record ContainerRecommendation(
        Resources target, Resources lowerBound, Resources upperBound, Resources uncappedTarget) {

    /** Changes target and bounds of one resource alike, so a function that never decreases keeps them in order. */
    public ContainerRecommendation map(String resource, UnaryOperator<Quantity> change) {
        return new ContainerRecommendation(
                map(target, resource, change),
                map(lowerBound, resource, change),
                map(upperBound, resource, change),
                uncappedTarget);
    }

    /** Moves one target, and any bound that would otherwise be on the wrong side of it. */
    public ContainerRecommendation withTarget(String resource, Quantity amount) {
        return new ContainerRecommendation(
                target.with(resource, amount),
                map(lowerBound, resource, bound -> bound.min(amount)),
                map(upperBound, resource, bound -> bound.max(amount)),
                uncappedTarget);
    }

    public ContainerRecommendation only(String resource) {
        return new ContainerRecommendation(
                only(target, resource),
                only(lowerBound, resource),
                only(upperBound, resource),
                only(uncappedTarget, resource));
    }

    public ContainerRecommendation overriddenBy(ContainerRecommendation other) {
        return new ContainerRecommendation(
                target.overriddenBy(other.target),
                lowerBound.overriddenBy(other.lowerBound),
                upperBound.overriddenBy(other.upperBound),
                uncappedTarget.overriddenBy(other.uncappedTarget));
    }

    private static Resources only(Resources amounts, String resource) {
        Quantity amount = amounts.get(resource);
        return amount == null ? Resources.NONE : Resources.NONE.with(resource, amount);
    }

    private static Resources map(Resources amounts, String resource, UnaryOperator<Quantity> change) {
        Quantity amount = amounts.get(resource);
        return amount == null ? amounts : amounts.with(resource, change.apply(amount));
    }
}
