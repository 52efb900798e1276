package dev.trimtab.core.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What replicas of one template have in common. The view keeps one instance for all of them.
 *
 * @param podRequests pod-level {@code spec.resources.requests}
 * @param unknownRule what the scheduler goes by and we do not model, such as a scheduling group; empty if nothing
 * @param upstream its containers that run another autoscaler
 */
public record PodSpec(
        List<Container> containers,
        List<Container> initContainers,
        Resources podRequests,
        Resources podLimits,
        Resources overhead,
        Placement placement,
        List<Volume> volumes,
        List<PodClaim> resourceClaims,
        int priority,
        String priorityClassName,
        boolean preempts,
        String schedulerName,
        Duration terminationGrace,
        String unknownRule,
        List<UpstreamContainer> upstream) {

    /** One of those that are {@link #running}. */
    public Optional<Container> container(String name) {
        for (Container container : running()) {
            if (container.name().equals(name)) {
                return Optional.of(container);
            }
        }
        return Optional.empty();
    }

    /** The containers that run for the pod's whole life: the regular ones, then the sidecars. */
    public List<Container> running() {
        return initContainers.isEmpty()
                ? containers
                : Stream.concat(containers.stream(), initContainers.stream().filter(Container::sidecar))
                        .toList();
    }

    /** The list takes the place of {@link #running}. */
    public PodSpec withRunning(List<Container> running) {
        if (initContainers.isEmpty()) {
            return withContainers(List.copyOf(running), initContainers);
        }
        Map<Boolean, List<Container>> bySidecar =
                running.stream().collect(Collectors.partitioningBy(Container::sidecar));
        Iterator<Container> sidecars = requireNonNull(bySidecar.get(true)).iterator();
        return withContainers(
                List.copyOf(requireNonNull(bySidecar.get(false))),
                initContainers.stream()
                        .map(old -> old.sidecar() ? sidecars.next() : old)
                        .toList());
    }

    /** With a template's claims, for a pod that is to come. Those of a StatefulSet's pod would tie it to one zone. */
    public PodSpec withClaimsOf(PodSpec template) {
        return new PodSpec(
                containers,
                initContainers,
                podRequests,
                podLimits,
                overhead,
                placement,
                template.volumes,
                template.resourceClaims,
                priority,
                priorityClassName,
                preempts,
                schedulerName,
                terminationGrace,
                unknownRule,
                upstream);
    }

    PodSpec withContainers(List<Container> newContainers, List<Container> newInitContainers) {
        return new PodSpec(
                newContainers,
                newInitContainers,
                podRequests,
                podLimits,
                overhead,
                placement,
                volumes,
                resourceClaims,
                priority,
                priorityClassName,
                preempts,
                schedulerName,
                terminationGrace,
                unknownRule,
                upstream);
    }

    /** Whether it mounts a PersistentVolumeClaim, or has one made for it. */
    public boolean claimsVolumes() {
        for (Volume volume : volumes) {
            if (volume instanceof Volume.Claim || volume instanceof Volume.Ephemeral) {
                return true;
            }
        }
        return false;
    }

    /** What the scheduler and quotas charge for this pod. */
    public Resources requests() {
        return total(Container::requests, podRequests).plus(overhead);
    }

    /** Adds up one list of each container as Kubernetes does: the peak over start-up and steady state. */
    public Resources total(Function<Container, Resources> ofContainer, Resources podLevel) {
        Resources sidecars = Resources.NONE;
        Resources startUp = Resources.NONE;
        for (Container container : initContainers) {
            Resources whileItStarts = sidecars.plus(ofContainer.apply(container));
            startUp = startUp.max(whileItStarts);
            sidecars = container.sidecar() ? whileItStarts : sidecars;
        }
        Resources steady = sidecars;
        for (Container container : containers) {
            steady = steady.plus(ofContainer.apply(container));
        }
        return steady.max(startUp).overriddenBy(podLevel);
    }
}
