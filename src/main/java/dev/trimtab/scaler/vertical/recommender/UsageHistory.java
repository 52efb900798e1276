package dev.trimtab.scaler.vertical.recommender;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.vertical.spec.ResourcePolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The usage history of one VPA's pods, by container name. Its size is bounded however many samples it is given. Not
 * safe for two threads.
 */
public final class UsageHistory {
    public static final int MOST_CONTAINER_NAMES = 5_000;
    /** Beyond Kubernetes' own limit on pods. Past it, the container that was sampled longest ago counts as ended. */
    static final int MOST_OPEN_WINDOWS = 200_000;

    private final RecommenderConfig config;
    private final Map<String, ContainerHistory> containers = new HashMap<>(2);
    private ResourcePolicy policy = ResourcePolicy.NONE;
    private int openWindows;

    public UsageHistory(RecommenderConfig config) {
        this.config = config;
    }

    /** Takes over a policy's own memory windows and OOM bumps, for samples from now on. */
    public void follow(ResourcePolicy newPolicy) {
        policy = newPolicy;
        containers.forEach((name, container) -> container.configure(peaksOf(name)));
    }

    /**
     * Adds one container's sample. Each pod's container must come in time order; other pods may interleave freely.
     *
     * @param cpuMillis negative where absent, as is {@code memoryBytes}
     * @return false if it was no later than that container's previous sample, and so is no new sample
     * @throws BadInput past {@link #MOST_CONTAINER_NAMES}
     */
    public boolean add(Instant time, String pod, String container, long cpuMillis, long memoryBytes) {
        ContainerHistory history = named(container);
        int before = history.pods();
        boolean added = history.add(time.toEpochMilli(), pod, cpuMillis, memoryBytes);
        limitOpenWindows(history, before);
        return added;
    }

    /** Adds a kill at this much memory, and returns the larger sample that it stands for unless it is too old. */
    public OptionalLong addOutOfMemory(Instant time, String pod, String container, long memoryBytes) {
        ContainerHistory history = named(container);
        int before = history.pods();
        OptionalLong needed = history.addOutOfMemory(time.toEpochMilli(), pod, memoryBytes);
        limitOpenWindows(history, before);
        return needed;
    }

    /** Raises a pod's open memory window to a peak that somebody else has seen. */
    void assumePeak(Instant time, String pod, String container, long bytes) {
        named(container).assumePeak(time.toEpochMilli(), pod, bytes);
        countOpenWindows();
    }

    /** Closes the memory windows of pods that have gone. Their samples stay. */
    public void retainPods(Predicate<String> live) {
        containers.values().forEach(container -> container.closeUnless(live));
        countOpenWindows();
    }

    /** Drops container names that have been neither sampled nor restored for as many windows as are kept. */
    public void expire(Instant now) {
        containers.values().removeIf(container -> container.expired(now.toEpochMilli()));
        countOpenWindows();
    }

    public Set<String> containerNames() {
        return Set.copyOf(containers.keySet());
    }

    /** How much time a container's samples cover. */
    public Duration covered(String container) {
        return Optional.ofNullable(containers.get(container))
                .map(ContainerHistory::covered)
                .orElse(Duration.ZERO);
    }

    public Map<String, Checkpoint> save() {
        Map<String, Checkpoint> saved = new TreeMap<>();
        containers.forEach((name, container) ->
                saved.put(name, container.save(config.memory().targetPercentile())));
        return saved;
    }

    /** Adds a checkpoint to what is known. Restoring one twice counts it twice. */
    public void restore(String container, Checkpoint checkpoint, Instant now) {
        named(container).restore(checkpoint, now.toEpochMilli());
    }

    Map<String, ContainerHistory> containers() {
        return containers;
    }

    private ContainerHistory named(String container) {
        ContainerHistory history = containers.get(container);
        if (history == null) {
            if (containers.size() >= MOST_CONTAINER_NAMES) {
                throw new BadInput("there are more than " + MOST_CONTAINER_NAMES + " different container names");
            }
            history = new ContainerHistory(config, peaksOf(container));
            containers.put(container, history);
        }
        return history;
    }

    private RecommenderConfig.Peaks peaksOf(String container) {
        return config.peaks().overriddenBy(policy.of(container).overrides());
    }

    private void limitOpenWindows(ContainerHistory changed, int before) {
        openWindows += changed.pods() - before;
        if (openWindows > MOST_OPEN_WINDOWS && changed.pods() > 1) {
            changed.closeEldest();
            openWindows--;
        }
    }

    private void countOpenWindows() {
        openWindows =
                containers.values().stream().mapToInt(ContainerHistory::pods).sum();
    }
}
