package dev.trimtab.scaler.vertical.admission;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import dev.trimtab.scaler.vertical.spec.Units;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The recommendation for one pod while caps are applied to it, one resource at a time. */
final class CappedRecommendation {
    private final PodSpec original;
    private final ResourcePolicy policy;
    private final Map<String, ContainerRecommendation> recommended = new HashMap<>();
    private final Map<String, List<String>> notes = new HashMap<>();
    /** CPU requests that stand in for the target while a container starts. */
    private final Map<String, Quantity> boosts = new HashMap<>();

    /** Keeps what the policy controls of the pod's own containers. A target of zero is no advice. */
    CappedRecommendation(PodSpec original, ResourcePolicy policy, Recommendation recommendation) {
        this.original = original;
        this.policy = policy;
        for (Container container : original.running()) {
            recommendation
                    .of(container.name())
                    .ifPresent(advice -> ContainerPolicy.RESOURCES.stream()
                            .filter(resource -> policy.of(container.name()).controls(resource)
                                    && advice.target().orZero(resource).signum() > 0)
                            .forEach(resource -> recommended.merge(
                                    container.name(),
                                    advice.only(resource)
                                            .withTarget(
                                                    resource, advice.target().orZero(resource)),
                                    ContainerRecommendation::overriddenBy)));
        }
    }

    ContainerPolicy policyOf(Container container) {
        return policy.of(container.name());
    }

    Recommendation recommendation() {
        return new Recommendation(recommended);
    }

    Map<String, List<String>> notes() {
        return notes;
    }

    /** The containers that get a new request for this resource. */
    List<Container> sized(String resource) {
        return original.running().stream()
                .filter(container -> request(container, resource) != null)
                .toList();
    }

    @Nullable
    Quantity target(Container container, String resource) {
        ContainerRecommendation advice = recommended.get(container.name());
        return advice == null ? null : advice.target().get(resource);
    }

    /** The new request, boost included; null where it stays as it is. */
    @Nullable
    Quantity request(Container container, String resource) {
        Quantity boost = resource.equals(Resources.CPU) ? boosts.get(container.name()) : null;
        return boost == null ? target(container, resource) : boost;
    }

    void boost(Container container, Quantity request) {
        boosts.put(container.name(), request);
    }

    boolean boosted(Container container) {
        return boosts.containsKey(container.name());
    }

    /** Applies a function that never decreases to the target and its bounds. The note is kept if the target moves. */
    void cap(Container container, String resource, String note, UnaryOperator<Quantity> change) {
        Quantity before = target(container, resource);
        recommended.computeIfPresent(container.name(), (_, advice) -> advice.map(resource, change));
        if (!Objects.equals(before, target(container, resource))) {
            notes.computeIfAbsent(container.name(), _ -> new ArrayList<>()).add(resource + " " + note);
        }
    }

    /** Lifts the target and its upper bound. The lower bound stays, or a smaller sibling would be due for no gain. */
    void atLeast(Container container, Resources floor) {
        for (String resource : floor.names()) {
            Quantity target = target(container, resource);
            Quantity least = floor.orZero(resource);
            if (target != null && target.compareTo(least) < 0) {
                recommended.computeIfPresent(
                        container.name(),
                        (_, advice) -> new ContainerRecommendation(
                                advice.target().with(resource, least),
                                advice.lowerBound(),
                                advice.upperBound().has(resource)
                                        ? advice.upperBound()
                                                .with(
                                                        resource,
                                                        advice.upperBound()
                                                                .orZero(resource)
                                                                .max(least))
                                        : advice.upperBound(),
                                advice.uncappedTarget()));
                notes.computeIfAbsent(container.name(), _ -> new ArrayList<>())
                        .add(resource + " not lowered without more history");
            }
        }
    }

    /** Settles on another request. A boost gives way first, and bounds move in proportion with the target. */
    void settle(Container container, String resource, String note, @Nullable Quantity request) {
        Quantity target = target(container, resource);
        if (resource.equals(Resources.CPU)
                && boosts.remove(container.name()) != null
                && request != null
                && request.compareTo(target == null ? container.requests().orZero(resource) : target) > 0) {
            boosts.put(container.name(), request);
        } else if (request == null) {
            recommended.computeIfPresent(
                    container.name(),
                    (_, advice) -> advice.only(resource.equals(Resources.CPU) ? Resources.MEMORY : Resources.CPU));
        } else if (target != null && target.signum() == 0) {
            recommended.computeIfPresent(container.name(), (_, advice) -> advice.withTarget(resource, request));
        } else if (target != null) {
            cap(
                    container,
                    resource,
                    note,
                    amount -> amount.equals(target)
                            ? request
                            : amount.compareTo(target) < 0
                                    ? Units.scale(resource, amount, request, target, RoundingMode.FLOOR)
                                    : Units.scale(resource, amount, request, target, RoundingMode.CEILING));
        }
    }

    /** The pod with the requests so far. */
    PodSpec spec() {
        return specWith(this::request);
    }

    PodSpec specWith(BiFunction<Container, String, @Nullable Quantity> requests) {
        return original.withRunning(original.running().stream()
                .map(container -> {
                    Container changed = container;
                    for (String resource : ContainerPolicy.RESOURCES) {
                        Quantity request = requests.apply(container, resource);
                        changed = request == null ? changed : withRequest(changed, resource, request);
                    }
                    return changed;
                })
                .toList());
    }

    /** The limit keeps its ratio to the request, and its notation. */
    private Container withRequest(Container container, String resource, Quantity request) {
        Quantity oldRequest = container.requests().orZero(resource);
        Quantity oldLimit = container.limits().orZero(resource);
        if (request.equals(oldRequest)) {
            return container;
        }
        Resources limits = container.limits();
        if (oldLimit.signum() > 0 && !policyOf(container).requestsOnly()) {
            limits = limits.with(
                    resource,
                    oldRequest.signum() == 0
                            ? request
                            : Units.scale(resource, oldLimit, request, oldRequest, RoundingMode.FLOOR)
                                    .max(request));
        }
        return container.withResources(container.requests().with(resource, request), limits);
    }
}
