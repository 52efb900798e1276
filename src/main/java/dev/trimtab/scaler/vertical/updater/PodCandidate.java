package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.UpdatePolicy;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pod that is due for an update.
 *
 * @param difference the sum over resources of the relative distance from requests to targets
 */
record PodCandidate(Pod pod, Sized sized, boolean grows, double difference, String cause) {
    static final Comparator<PodCandidate> MOST_URGENT_FIRST = Comparator.comparing(PodCandidate::grows)
            .thenComparingDouble(PodCandidate::difference)
            .reversed()
            .thenComparing(candidate -> candidate.pod().key());

    private static final String OBSERVED_CONTAINERS = "vpaObservedContainers";

    /** Empty for a pod that is close enough to its recommendation. */
    static Optional<PodCandidate> of(Pod pod, Sized sized, Vpa vpa, UpdaterConfig config, Instant now) {
        String outside = null;
        boolean grows = false;
        double difference = 0;
        for (String resource : ContainerPolicy.RESOURCES) {
            double requested = 0;
            double targeted = 0;
            for (Container container : observed(pod)) {
                ContainerRecommendation advice =
                        sized.recommendation().containers().get(container.name());
                Quantity target = advice == null ? null : advice.target().get(resource);
                if (advice != null && target != null) {
                    Quantity request = running(pod, container).get(resource);
                    outside = outside == null ? outside(container.name(), resource, request, advice) : outside;
                    grows |= request == null || target.compareTo(request) > 0;
                    requested += request == null ? 0 : (double) request.milli();
                    targeted += (double) target.milli();
                }
            }
            difference += Math.abs(requested - targeted) / Math.max(requested, 1);
        }
        Optional<String> killed = killedYoung(pod, sized, vpa, config);
        Instant started = pod.status().startTime();
        boolean drifted = started != null
                && !started.plus(config.longLived()).isAfter(now)
                && difference > 0
                && difference >= config.updateThreshold();
        String cause = killed.orElse(
                outside == null && drifted
                        ? "it has long been " + Math.round(100 * difference) + "% from its target"
                        : outside);
        return cause == null ? Optional.empty() : Optional.of(new PodCandidate(pod, sized, grows, difference, cause));
    }

    /** One recommended container must meet every requirement. */
    boolean meets(List<UpdatePolicy.Requirement> requirements) {
        return requirements.isEmpty()
                || pod.spec().running().stream()
                        .anyMatch(container -> sized.recommendation()
                                .of(container.name())
                                .filter(advice -> meets(requirements, running(pod, container), advice.target()))
                                .isPresent());
    }

    private static boolean meets(List<UpdatePolicy.Requirement> requirements, Resources requests, Resources target) {
        return !ContainerPolicy.RESOURCES.stream().allMatch(requests::has)
                || requirements.stream()
                        .allMatch(requirement -> requirement.resources().stream()
                                .filter(target::has)
                                .anyMatch(name ->
                                        Integer.signum(target.orZero(name).compareTo(requests.orZero(name)))
                                                == (requirement.higher() ? 1 : -1)));
    }

    /** The requests that a container runs with, which lag behind its spec during a resize. */
    static Resources running(Pod pod, Container container) {
        return pod.status()
                .container(container.name())
                .map(PodStatus.ContainerStatus::requests)
                .orElse(container.requests());
    }

    /** A container that a later webhook injected is one that ours never sees, so no eviction would size it. */
    static List<Container> observed(Pod pod) {
        String names = pod.annotations().get(OBSERVED_CONTAINERS);
        if (names == null) {
            return pod.spec().running();
        }
        List<String> listed =
                Arrays.stream(names.split(",", -1)).map(String::strip).toList();
        return pod.spec().running().stream()
                .filter(container -> listed.contains(container.name()))
                .toList();
    }

    private static @Nullable String outside(
            String container, String resource, @Nullable Quantity request, ContainerRecommendation advice) {
        if (request == null) {
            return container + " has no " + resource + " request";
        }
        Quantity lower = advice.lowerBound().get(resource);
        Quantity upper = advice.upperBound().get(resource);
        String requests = container + " requests " + resource + " " + Resources.readable(resource, request);
        if (lower != null && request.compareTo(lower) < 0) {
            return requests + ", below the lower bound " + Resources.readable(resource, lower);
        }
        return upper != null && request.compareTo(upper) > 0
                ? requests + ", above the upper bound " + Resources.readable(resource, upper)
                : null;
    }

    /** A kill stays in a container's status for as long as it runs, so it counts only until it has been answered. */
    private static Optional<String> killedYoung(Pod pod, Sized sized, Vpa vpa, UpdaterConfig config) {
        Duration young = Objects.requireNonNullElse(vpa.update().evictAfterOom(), config.evictAfterOom());
        return observed(pod).stream()
                .filter(container -> sized.recommendation()
                                .of(container.name())
                                .map(advice -> advice.target().memoryBytes())
                                .orElse(0L)
                        > running(pod, container).memoryBytes())
                .map(Container::name)
                .filter(name -> !vpa.resources().of(name).off())
                .filter(name -> pod.status()
                        .container(name)
                        .map(PodStatus.ContainerStatus::ended)
                        .filter(ended -> ended.outOfMemory()
                                && ended.startedAt().plus(young).isAfter(ended.finishedAt()))
                        .isPresent())
                .map(name -> name + " ran out of memory soon after it started")
                .findFirst();
    }
}
