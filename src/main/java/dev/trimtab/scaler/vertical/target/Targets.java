package dev.trimtab.scaler.vertical.target;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Matches VPAs and pods. Any thread may ask. */
public final class Targets {
    /** What a VPA's {@code targetRef} comes to. */
    public sealed interface Resolution {
        record Found(Selector selector) implements Resolution {}

        /** It does not exist, cannot be read or is not topmost, and so selects nothing. */
        record Unsupported(String problem) implements Resolution {}

        /** A custom owner has not been read yet. */
        record Pending() implements Resolution {}
    }

    private static final int LONGEST_OWNER_CHAIN = 8;
    private static final Comparator<Vpa> SENIORITY =
            Comparator.comparing(Vpa::automatic).thenComparing(Vpa::created).thenComparing(Vpa::key);

    private final ClusterView view;
    private final Table<Vpa>.Index<Ref.Id> byTarget;
    private final Function<Ref.Id, Optional<CustomOwner>> custom;
    private final String ownNamespace;

    /** Trimtab's own pods, in {@code ownNamespace}, have no VPA. */
    public Targets(
            ClusterView view, Table<Vpa> vpas, Function<Ref.Id, Optional<CustomOwner>> custom, String ownNamespace) {
        this.view = view;
        this.byTarget = vpas.index(vpa -> vpa.target().id());
        this.custom = custom;
        this.ownNamespace = ownNamespace;
    }

    public static boolean builtIn(Ref owner) {
        return WorkloadKind.named(owner.kind()).isPresent();
    }

    public Resolution resolve(Vpa vpa) {
        Resolution own = selectorOf(vpa.target());
        if (!(own instanceof Resolution.Found)) {
            return own;
        }
        for (Ref above : chainFrom(ownerOf(vpa.target()))) {
            if (listedOrScalable(above)) {
                return new Resolution.Unsupported(
                        "The target " + vpa.target() + " is not the topmost controller: it belongs to " + above);
            }
            if (custom.apply(above.id()).isEmpty()) {
                return new Resolution.Pending();
            }
        }
        return own;
    }

    /**
     * Tells the target's own pods from others that its selector matches. A custom kind need not be named as its pods'
     * controller; if it is that of none, its selector is all that there is to go by.
     */
    public Predicate<Pod> ownedBy(Ref target, Selector selector) {
        Map<Optional<Ref>, Boolean> byOwner = new HashMap<>(2);
        Predicate<Pod> selected = pod -> selector.matches(pod.labels());
        Predicate<Pod> controlled = pod -> byOwner.computeIfAbsent(
                Optional.ofNullable(pod.owner()),
                _ -> ownersOf(pod).stream().anyMatch(owner -> owner.id().equals(target.id())));
        return builtIn(target)
                        || view.podsMatching(target.key().namespace(), selector).stream()
                                .anyMatch(controlled)
                ? selected.and(controlled)
                : selected;
    }

    /** The VPA that sizes this pod. The pod need not exist yet. */
    public Optional<Vpa> vpaOf(Pod pod) {
        return updaterOf(pod).filter(Vpa::touchesPods);
    }

    /** Those of these pods that have not finished and that this VPA updates. */
    public List<Pod> updatedBy(Vpa vpa, List<Pod> pods) {
        List<Pod> own = new ArrayList<>(pods.size());
        Pod asked = null;
        boolean answer = false;
        for (Pod pod : pods) {
            // Replicas come one after another, and have one answer.
            if (asked == null
                    || !Objects.equals(pod.owner(), asked.owner())
                    || !pod.labels().equals(asked.labels())) {
                asked = pod;
                answer = updaterOf(pod)
                        .filter(its -> its.key().equals(vpa.key()))
                        .isPresent();
            }
            if (answer && !pod.finished()) {
                own.add(pod);
            }
        }
        return own;
    }

    /** The VPA that sizes a pod or else the oldest that only recommends, which still has to end a boost that it once gave. */
    private Optional<Vpa> updaterOf(Pod pod) {
        if (pod.key().namespace().equals(ownNamespace)
                && "trimtab".equals(pod.labels().get("app.kubernetes.io/name"))) {
            return Optional.empty();
        }
        return ownersOf(pod).reversed().stream()
                .filter(this::listedOrScalable)
                .findFirst()
                .filter(top -> selectorOf(top) instanceof Resolution.Found(Selector selector)
                        ? selector.matches(pod.labels())
                        : builtIn(top))
                .flatMap(top -> winner(top.id())
                        .or(() -> byTarget.get(top.id()).stream().min(SENIORITY)));
    }

    /** Of the VPAs that would change one workload's pods, a user's own, then the oldest, and then the first by name. */
    public Optional<Vpa> winner(Ref.Id workload) {
        return byTarget.get(workload).stream().filter(Vpa::touchesPods).min(SENIORITY);
    }

    /** The VPAs, in any mode, that target this owner or one above it. */
    public List<Vpa> above(@Nullable Ref owner) {
        return chainFrom(owner).stream()
                .flatMap(link -> byTarget.get(link.id()).stream())
                .toList();
    }

    /** An owner and all that are known above it. */
    public List<Ref> chainFrom(@Nullable Ref first) {
        List<Ref> chain = new ArrayList<>(2);
        for (Ref link = first; link != null && chain.size() < LONGEST_OWNER_CHAIN; link = ownerOf(link)) {
            chain.add(link);
        }
        return chain;
    }

    /** How many pods a controller wants, where it says. */
    public OptionalInt replicasOf(Ref controller) {
        if (custom.apply(controller.id()).orElse(null) instanceof CustomOwner.Scalable scalable) {
            return OptionalInt.of(scalable.replicas());
        }
        return view.workload(controller.id()).stream()
                .mapToInt(Workload::replicas)
                .findFirst();
    }

    /**
     * A new ReplicaSet or Job creates its pods within milliseconds, often before the watch has shown it. Its own owner
     * then follows from the name that its controller gave it.
     */
    private List<Ref> ownersOf(Pod pod) {
        Ref owner = pod.owner();
        if (owner == null || view.workload(owner.id()).isPresent()) {
            return chainFrom(owner);
        }
        String name = owner.key().name();
        int dash = name.lastIndexOf('-');
        String suffix = name.substring(dash + 1);
        Key parent = new Key(owner.key().namespace(), name.substring(0, Math.max(0, dash)));
        if (owner.kind().equals("ReplicaSet") && suffix.equals(pod.labels().get("pod-template-hash"))) {
            return chainFrom(new Ref("apps/v1", "Deployment", parent, ""));
        }
        boolean scheduled = owner.kind().equals("Job")
                && suffix.chars().allMatch(Character::isDigit)
                && view.workloads(WorkloadKind.CRON_JOB).get(parent).isPresent();
        return chainFrom(scheduled ? new Ref("batch/v1", "CronJob", parent, "") : owner);
    }

    private Resolution selectorOf(Ref target) {
        if (builtIn(target)) {
            return view.workload(target.id())
                    .<Resolution>map(workload -> new Resolution.Found(workload.selector()))
                    .orElseGet(() -> unreadable(target, "it does not exist"));
        }
        return switch (custom.apply(target.id()).orElse(null)) {
            case null -> new Resolution.Pending();
            case CustomOwner.Unreadable(String problem) -> unreadable(target, problem);
            case CustomOwner.NotScalable _ -> unreadable(target, "its kind has no scale subresource");
            case CustomOwner.Scalable scalable -> {
                Selector selector = scalable.selector();
                yield selector == null
                        ? unreadable(target, "its scale has no selector")
                        : new Resolution.Found(selector);
            }
        };
    }

    private static Resolution unreadable(Ref target, String why) {
        return new Resolution.Unsupported("Cannot read the target " + target + ": " + why);
    }

    private boolean listedOrScalable(Ref owner) {
        return builtIn(owner) || custom.apply(owner.id()).orElse(null) instanceof CustomOwner.Scalable;
    }

    private @Nullable Ref ownerOf(Ref object) {
        if (builtIn(object)) {
            return view.workload(object.id()).map(Workload::owner).orElse(null);
        }
        return custom.apply(object.id()).orElse(null) instanceof CustomOwner.Scalable scalable
                ? scalable.owner()
                : null;
    }
}
