package dev.trimtab.scaler.vertical.admission;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodDefaults;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.PodStatus;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Quota;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.Recommendation;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.Units;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.target.Targets;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sizes pods from their VPA's status. It keeps no state, so any thread may ask. */
public record Sizer(Config config, ClusterView view, Targets targets, NodeSizes nodes, String recommender) {
    /**
     * The flags that bear on sizes.
     *
     * @param fitNodes whether a pod is kept within the largest node
     * @param mostBoost the highest CPU request that a startup boost may give, if there is one
     * @param historyToShrink how much history a container needs before our own recommendation may lower anything
     */
    public record Config(boolean fitNodes, @Nullable Quantity mostBoost, Duration historyToShrink) {}

    /** Replicas are sized alike, so a few speak for the rest. */
    private static final int SIBLINGS_ASKED = 16;

    /** A pod that is being created, with its startup boost. */
    public Sized admit(Vpa vpa, Pod pod) {
        return size(vpa, pod, null, true, () -> family(pod, null));
    }

    /** The size that a running pod is measured against. {@code pod} is its replacement, or itself for a resize. */
    public Sized due(Vpa vpa, Pod pod, Pod running) {
        return size(vpa, pod, running, false, () -> List.of(running));
    }

    /** A running pod after a resize. */
    public Sized resized(Vpa vpa, Pod pod, Pod running) {
        return size(vpa, pod, running, false, () -> List.of(pod));
    }

    /** A replacement as admission will size it, which takes the quota of {@code old}, if given. */
    public Sized instead(Vpa vpa, Pod pod, @Nullable Pod old, boolean boost) {
        return size(vpa, pod, old, boost, () -> family(pod, old));
    }

    /** The pod that its controller would create in place of this one, as it would reach the webhook. */
    public Pod replacementOf(Pod pod) {
        Ref owner = pod.owner();
        Optional<PodSpec> template = Optional.ofNullable(owner)
                .flatMap(it -> view.workload(it.id()))
                .map(workload -> workload.template().spec());
        PodDefaults defaults = PodDefaults.in(view, pod.key().namespace());
        // A container that the template lacks was injected, and will be again.
        List<Container> containers = pod.spec().running().stream()
                .map(container -> template.flatMap(spec -> spec.container(container.name()))
                        .map(defaults::applyTo)
                        .map(fresh -> container.withResources(fresh.requests(), fresh.limits()))
                        .orElse(container))
                .toList();
        return pod.withSpec(pod.spec().withRunning(containers))
                .withStatus(PodStatus.NEW)
                .onNode(pod.ownedByDaemonSet() ? pod.nodeName() : "");
    }

    /** The quotas of a pod's namespace, as they would be without {@code released}. */
    public Quotas quotas(Vpa vpa, Pod pod, @Nullable Pod released) {
        List<Quota> quotas = view.quotasIn(pod.key().namespace());
        List<Pod> siblings = quotas.isEmpty()
                ? List.of()
                : view.podsOf(vpa.target().id()).stream()
                        .filter(sibling -> !sibling.finished())
                        .toList();
        Ref owner = pod.owner();
        int replicas = Math.max(
                targets.replicasOf(vpa.target()).orElse(1),
                owner == null ? 1 : targets.replicasOf(owner).orElse(1));
        return new Quotas(quotas, pod, siblings, replicas, released);
    }

    /** A new pod, and those of its controller that may have been raised already. */
    private List<Pod> family(Pod pod, @Nullable Pod old) {
        Ref owner = pod.owner();
        Stream<Pod> siblings = owner == null
                ? Stream.empty()
                : view.podsControlledBy(owner.id()).stream().limit(SIBLINGS_ASKED);
        // A StatefulSet's older pods come from an older template.
        Predicate<Pod> sameRevision = other -> Objects.equals(
                other.labels().get("controller-revision-hash"), pod.labels().get("controller-revision-hash"));
        return Stream.concat(
                        Stream.of(pod),
                        Stream.concat(Stream.ofNullable(old), siblings)
                                .filter(other -> !other.finished() && !StartupBoost.isOn(other))
                                .filter(sameRevision))
                .toList();
    }

    private void onlyRaise(Vpa vpa, Pod pod, CappedRecommendation draft, Supplier<List<Pod>> floors) {
        if (config.historyToShrink().isZero() || !vpa.recommender().equals(recommender)) {
            return;
        }
        List<Container> young = pod.spec().running().stream()
                .filter(container -> !vpa.shrinkable().contains(container.name()))
                .toList();
        List<Pod> others = young.isEmpty() ? List.of() : floors.get();
        for (Container container : young) {
            Resources floor = Resources.NONE;
            for (Pod other : others) {
                floor = floor.max(other.spec()
                        .container(container.name())
                        .map(Container::requests)
                        .orElse(Resources.NONE));
            }
            draft.atLeast(container, floor);
        }
    }

    /** Without enough history, no container gets less than it has in one of the pods that {@code floors} gives. */
    private Sized size(Vpa vpa, Pod pod, @Nullable Pod released, boolean boost, Supplier<List<Pod>> floors) {
        LimitRanges ranges = LimitRanges.in(view, pod.key().namespace());
        CappedRecommendation draft = new CappedRecommendation(
                pod.spec(),
                vpa.resources(),
                vpa.update().mode() == UpdateMode.OFF
                        ? Recommendation.NONE
                        : vpa.status().recommendation());
        PolicyCaps.apply(draft, ranges);
        onlyRaise(vpa, pod, draft, floors);
        if (boost) {
            pod.spec()
                    .running()
                    .forEach(container ->
                            vpa.boostOf(container.name()).ifPresent(rule -> boost(draft, container, rule)));
        }
        List<Sized.Cap> caps = new ArrayList<>();
        if (config.fitNodes() && !nodes.othersAddNodeFor(pod)) {
            nodes.tooSmallFor(pod, draft.spec().requests()).ifPresent(room -> caps.addAll(shrinkTo(draft, room)));
        }
        caps.addAll(new AdmissibleSize(draft, ranges, quotas(vpa, pod, released)).untilAccepted());
        return new Sized(
                draft.spec(),
                draft.recommendation(),
                pod.spec().running().stream().filter(draft::boosted).toList(),
                draft.notes(),
                caps);
    }

    private void boost(CappedRecommendation draft, Container container, StartupBoost rule) {
        Quantity base = Objects.requireNonNullElse(
                draft.target(container, Resources.CPU), container.requests().orZero(Resources.CPU));
        Quantity boosted = rule.applyTo(base);
        boosted = config.mostBoost() == null ? boosted : boosted.min(config.mostBoost());
        Quantity limit = container.limits().get(Resources.CPU);
        if (limit != null && draft.policyOf(container).requestsOnly() && boosted.compareTo(limit) >= 0) {
            // At the limit the pod could turn Guaranteed, and no resize may change that back.
            boosted = limit.minus(Quantity.millicores(1));
        }
        if (boosted.compareTo(base) > 0) {
            draft.boost(container, boosted);
        }
    }

    /** The containers that we size share what the node has beyond the rest of the pod, by their targets. */
    private static List<Sized.Cap> shrinkTo(CappedRecommendation draft, NodeSizes.Room room) {
        List<Sized.Cap> caps = new ArrayList<>();
        for (String resource : ContainerPolicy.RESOURCES) {
            PodSpec wanted = draft.spec();
            Quantity most = room.amounts().orZero(resource);
            Quantity excess = wanted.running().stream()
                    .map(container -> container.requests().orZero(resource))
                    .reduce(wanted.overhead().orZero(resource), Quantity::plus)
                    .minus(most);
            Function<Container, Quantity> request = container -> requireNonNull(draft.request(container, resource));
            Quantity ours = draft.sized(resource).stream().map(request).reduce(Quantity.ZERO, Quantity::plus);
            if (excess.signum() > 0 && excess.compareTo(ours) < 0) {
                for (Container container : draft.sized(resource)) {
                    Quantity share = Units.scale(
                            resource, request.apply(container), ours.minus(excess), ours, RoundingMode.FLOOR);
                    draft.settle(
                            container,
                            resource,
                            "capped to the largest node",
                            share.max(Units.quantity(resource, 1, share)));
                }
                caps.add(new Sized.Cap(
                        VerticalReason.CAPPED_BY_NODE_SIZE,
                        "the largest node that the pod can run on has room for " + resource + " " + most));
            }
        }
        return caps;
    }
}
