package dev.trimtab.scaler.vertical.recommender;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.coordination.DemandHistory;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Usage;
import dev.trimtab.scaler.vertical.spec.ContainerRecommendation;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The recommender of one VPA: what it has learnt, and what it makes of that. Not safe for two threads. */
public final class Advisor {
    /** What all advisors share. Without {@code replicaTargets}' answer, a workload is sized from usage per pod. */
    public record Context(
            RecommenderConfig config,
            Duration interval,
            ClusterView view,
            OomKills kills,
            ReplicaTargets replicaTargets) {}

    /**
     * A recommendation and its grounds.
     *
     * @param kills those counted just now
     * @param replicaScaler the scaler whose Utilization target holds some request, if one does
     */
    public record Advice(
            Recommendation recommendation,
            List<OomKill> kills,
            @Nullable Ref replicaScaler,
            Map<String, String> facts) {}

    private final Context context;
    private final Recommender recommender;
    private final UsageHistory history;
    private final Set<String> foreign = new HashSet<>(0);

    private HeldSizes heldSizes = new HeldSizes(HeldSizes.Saved.NONE);
    private volatile long sampledSlot = Long.MIN_VALUE;
    private volatile boolean hasPods;
    /** The containers that the target's pods had when it last had any; null before that. */
    private @Nullable Set<String> present;

    private long killsSeen;
    private boolean incomplete;

    public Advisor(Context context, Vpa vpa) {
        this.context = context;
        this.recommender = new Recommender(context.config());
        this.history = new UsageHistory(context.config());

        history.follow(vpa.resources());
    }

    /** Adds a checkpoint. One that upstream wrote lacks its open memory windows. */
    public void restore(String container, Checkpoint checkpoint, boolean byUpstream, Instant now) {
        history.restore(container, checkpoint, now);
        if (byUpstream) {
            foreign.add(container);
        }
    }

    public void restore(HeldSizes.Saved saved) {
        heldSizes = new HeldSizes(saved);
    }

    /** Takes the place of the little demand that has been sampled so far. */
    public void restoreDemand(Map<String, DemandHistory> byScope) {
        heldSizes.restoreDemand(byScope);
    }

    /** What each container has used of the CPU, in millicores, where that was not sampled here. */
    public void restoreUse(Map<String, Long> byContainer) {
        heldSizes.noteUse(byContainer);
    }

    /** The containers whose total demand sizes this VPA's pods. The empty name stands for all together. */
    public List<String> demandScopes(Vpa vpa) {
        return context.replicaTargets().of(vpa.target().id()).stream()
                .flatMap(replicas -> HeldSizes.cpuTargets(replicas).stream())
                .map(ReplicaTargets.Utilization::container)
                .distinct()
                .toList();
    }

    /** An empty history with this one's settings, for another thread to fill. */
    public UsageHistory blankHistory(Vpa vpa) {
        UsageHistory blank = new UsageHistory(context.config());
        blank.follow(vpa.resources());
        return blank;
    }

    public UsageHistory history() {
        return history;
    }

    /** While some history could not be read, no target falls below the published one. */
    public void incomplete(boolean missingHistory) {
        incomplete = missingHistory;
    }

    public HeldSizes.Saved heldSizes() {
        return heldSizes.save();
    }

    /** Whether a poll now would be sampled. With no pods to sample, one in each interval lets its history age. */
    public boolean wantsPoll(Instant now) {
        return slotOf(now)
                > (hasPods ? sampledSlot : slotOf(context.view().usage().polled()));
    }

    /** One poll in each interval is sampled. All VPAs have the same intervals, so one poll serves them all. */
    public boolean sampleDue() {
        Usage usage = context.view().usage();
        return usage.failure() == null && slotOf(usage.polled()) > sampledSlot;
    }

    /** Takes in whatever is new and recommends. Without a way to tell its pods the target is unknown, and the history stays as it is. */
    public Advice advise(Vpa vpa, @Nullable Predicate<Pod> own, List<Pod> matching, Instant now) {
        history.follow(vpa.resources());
        List<Pod> pods = matching.stream()
                .filter(pod -> !pod.finished() && pod.status().phase() != PodStatus.Phase.PENDING)
                .toList();
        hasPods = !pods.isEmpty();
        if (hasPods) {
            present = matching.stream()
                    .filter(pod -> !pod.finished())
                    .flatMap(pod -> pod.spec().running().stream())
                    .map(Container::name)
                    .collect(Collectors.toSet());
        }
        ReplicaTargets.Target replicas =
                context.replicaTargets().of(vpa.target().id()).orElse(null);
        Optional<PodSpec> current = replicas == null ? Optional.empty() : currentSpec(vpa, pods);
        heldSizes.follow(
                replicas == null ? List.of() : replicas.utilizations(),
                vpa.resources(),
                current.map(PodSpec::running).orElse(List.of()));
        List<OomKill> kills = List.of();
        if (own != null) {
            sample(pods, replicas, now);
            kills = countKills(vpa, own);
        }
        Map<String, String> facts = replicas == null
                ? Map.of()
                : heldSizes.resize(
                        replicas,
                        current.map(PodSpec::running).orElse(List.of()),
                        context.config().cpu().podMinimum(),
                        now);
        Recommendation estimate = heldSizes.applyTo(withPublished(vpa, estimateAfterHandover(vpa, pods, now)));
        return new Advice(
                recommender.clamp(estimate, vpa.resources()),
                kills,
                replicas == null || heldSizes.isEmpty() ? null : replicas.scaler(),
                facts);
    }

    private void sample(List<Pod> pods, ReplicaTargets.@Nullable Target replicas, Instant now) {
        Usage usage = context.view().usage();
        if (!sampleDue()) {
            return;
        }
        boolean measured = false;
        for (Pod pod : pods) {
            PodUsage sample = context.view().plausibleUsage(pod).orElse(null);
            if (sample != null) {
                for (PodUsage.ContainerUsage container : sample.containers()) {
                    if (pod.spec().container(container.name()).isPresent()) {
                        history.add(
                                sample.timestamp(),
                                pod.uid(),
                                container.name(),
                                container.cpuMillis(),
                                container.memoryBytes());
                        measured = true;
                    }
                }
            }
        }
        // A new workload need not wait out the interval in which it had no metrics yet.
        if (measured || !history.containerNames().isEmpty()) {
            sampledSlot = slotOf(usage.polled());
        }
        if (replicas != null) {
            heldSizes.sample(replicas, pods, context.view(), context.interval());
        }
        history.retainPods(pods.stream().map(Pod::uid).collect(Collectors.toSet())::contains);
        history.expire(now);
    }

    private List<OomKill> countKills(Vpa vpa, Predicate<Pod> own) {
        OomKills.Batch batch = context.kills().after(killsSeen, vpa.key().namespace(), own);
        killsSeen = batch.seen();
        for (OomKill kill : batch.kills()) {
            history.addOutOfMemory(kill.time(), kill.pod().uid(), kill.container(), kill.memoryBytes())
                    .ifPresent(needed -> heldSizes.outOfMemory(kill.container(), needed));
        }
        return batch.kills();
    }

    /**
     * Upstream's checkpoint lacks the last day's memory peaks, but its status still shows what they led to. Assuming
     * such a peak in as few pods as it takes keeps the target where it was.
     */
    private Recommendation estimateAfterHandover(Vpa vpa, List<Pod> pods, Instant now) {
        Recommendation estimate = recommender.estimate(history, vpa.resources(), vpa.wholeCores(), this::isPresent);
        for (String container : List.copyOf(foreign)) {
            if (estimate.target(container, Resources.MEMORY) == null || pods.isEmpty()) {
                continue;
            }
            foreign.remove(container);
            long published = vpa.status()
                    .recommendation()
                    .of(container)
                    .map(was -> was.uncappedTarget().memoryBytes())
                    .orElse(0L);
            for (Pod pod : pods) {
                if (requireNonNull(estimate.target(container, Resources.MEMORY)).units() >= published) {
                    break;
                }
                history.assumePeak(now, pod.uid(), container, (long)
                        (0.999 * published / (1 + context.config().margin())));
                estimate = recommender.estimate(history, vpa.resources(), vpa.wholeCores(), this::isPresent);
            }
        }
        return estimate;
    }

    /** Where we know less than whoever published the status, what was published stands. */
    private Recommendation withPublished(Vpa vpa, Recommendation estimate) {
        Map<String, ContainerRecommendation> merged = new HashMap<>(estimate.containers());
        Set<String> known = history.containerNames();
        vpa.status().recommendation().containers().forEach((name, published) -> {
            for (String resource : published.target().names()) {
                Quantity ours = estimate.target(name, resource);
                boolean stands = ours == null
                        ? incomplete || known.isEmpty() || known.contains(name)
                        : incomplete && ours.compareTo(published.target().orZero(resource)) < 0;
                if (stands && isPresent(name) && vpa.resources().of(name).controls(resource)) {
                    merged.merge(name, published.only(resource), ContainerRecommendation::overriddenBy);
                }
            }
        });
        return new Recommendation(merged);
    }

    /** The newest pod that has no startup boost, or else the template. */
    private Optional<PodSpec> currentSpec(Vpa vpa, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !StartupBoost.isOn(pod))
                .max(Comparator.comparing(Pod::created).thenComparing(Pod::key))
                .map(Pod::spec)
                .or(() -> context.view()
                        .workload(vpa.target().id())
                        .map(workload -> workload.template().spec()));
    }

    private boolean isPresent(String container) {
        return present == null || present.contains(container);
    }

    private long slotOf(Instant polled) {
        return Math.floorDiv(polled.toEpochMilli(), context.interval().toMillis());
    }
}
