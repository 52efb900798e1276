package dev.trimtab.scaler.vertical;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.scaler.vertical.admission.NodeSizes;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.admission.Sizer;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.recommender.OomKill;
import dev.trimtab.scaler.vertical.recommender.OomKills;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.UpdateMode;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaStatus;
import dev.trimtab.scaler.vertical.target.CustomOwner;
import dev.trimtab.scaler.vertical.target.Targets;
import dev.trimtab.scaler.vertical.target.Targets.Resolution;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.scaler.vertical.updater.UpdatePlan;
import dev.trimtab.scaler.vertical.updater.Updater;
import dev.trimtab.scaler.vertical.updater.UpdaterContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Recommends sizes, admits pods and plans their updates. Its driver keeps the view and the table of VPAs current, and
 *
 * <ul>
 *   <li>passes each new pod through {@link #admit}, and each changed one to {@link #podChanged};
 *   <li>calls {@link #pass} for each VPA at least once an interval, stores the status that it returns, carries out the
 *       commands and {@link #report}s each.
 * </ul>
 *
 * Calls for one VPA must not overlap. Those for different VPAs may, and admission may at any time.
 */
public final class VerticalScaler {
    /**
     * What the scaler needs from its driver.
     *
     * @param shapes the nodes that can be added, as admission knows them
     * @param observing whether no status is ever stored, so that the updater must go by the advice itself
     */
    public record Ports(
            Function<Ref.Id, Optional<CustomOwner>> customOwners,
            NodeShapes shapes,
            UpdaterContext.Ports updater,
            boolean observing) {
        /** For a cluster of built-in kinds whose webhook always works, and in which no pod has a startup boost. */
        public static Ports simulated(Coordination coordination, Placements placements) {
            return new Ports(
                    _ -> Optional.of(new CustomOwner.NotScalable()),
                    coordination.nodeShapes(),
                    new UpdaterContext.Ports(placements, (boosted, _) -> boosted, Optional::empty),
                    false);
        }
    }

    public record Admission(Vpa vpa, Sized sized) {}

    private record Advising(String uid, Ref.Id target, Advisor advisor) {}

    private final VerticalConfig config;
    private final ClusterView view;
    private final boolean observing;
    private final Targets targets;
    private final Sizer sizer;
    private final OomKills kills = new OomKills();
    private final Advisor.Context context;
    private final UpdaterContext surroundings;
    private final Map<Key, Advising> advisors = new ConcurrentHashMap<>();
    private final Map<Key, Updater> updaters = new ConcurrentHashMap<>();

    /** Also provides the coordination's {@link ReplacementSizes}. */
    public VerticalScaler(
            VerticalConfig config, ClusterView view, Table<Vpa> vpas, Coordination coordination, Ports ports) {
        this.config = config;
        this.view = view;
        this.observing = ports.observing();
        this.targets = new Targets(view, vpas, ports.customOwners(), config.ownNamespace());
        this.sizer =
                new Sizer(config.sizes(), view, targets, new NodeSizes(view, ports.shapes()), config.recommenderName());
        this.context = new Advisor.Context(
                config.recommender(),
                config.recommenderInterval(),
                view,
                kills,
                config.sizeFromDemand() ? coordination.replicaTargets() : _ -> Optional.empty());
        this.surroundings =
                new UpdaterContext(config.updater(), view, targets, sizer, coordination, ports.updater(), observing);
        coordination.provideReplacementSizes(this::replacementSize);
    }

    public Targets targets() {
        return targets;
    }

    /** The size of a pod that is being created; empty if it has no VPA. */
    public Optional<Admission> admit(Pod pod) {
        return targets.vpaOf(pod).map(vpa -> new Admission(vpa, sizer.admit(vpa, pod)));
    }

    /** Notes the OOM kills that a pod newly shows, and returns whether there were any. */
    public boolean podChanged(@Nullable Pod before, Pod after, Instant now) {
        List<OomKill> found = OomKill.between(before, after, now);
        found.forEach(kills::add);
        return !found.isEmpty();
    }

    public void outOfMemory(OomKill kill) {
        kills.add(kill);
    }

    public boolean recommendsFor(Vpa vpa) {
        return vpa.recommender().equals(config.recommenderName());
    }

    /** A VPA's recommender, once it has started. */
    public Optional<Advisor> advisor(Vpa vpa) {
        return Optional.ofNullable(advisors.get(vpa.key()))
                .filter(it -> it.uid().equals(vpa.ref().uid()))
                .map(Advising::advisor);
    }

    /** The same, started if need be, so that it can be given a history. A VPA that gets another target starts afresh. */
    public Advisor startAdvisor(Vpa vpa) {
        return advisors.compute(
                        vpa.key(),
                        (_, known) -> known != null
                                        && known.uid().equals(vpa.ref().uid())
                                        && known.target().equals(vpa.target().id())
                                ? known
                                : new Advising(vpa.ref().uid(), vpa.target().id(), new Advisor(context, vpa)))
                .advisor();
    }

    public Findings pass(Vpa vpa, Instant now) {
        Resolution target = targets.resolve(vpa);
        if (target instanceof Resolution.Pending) {
            return new Findings(
                    vpa.status(),
                    vpa.shrinkable(),
                    UpdatePlan.NOTHING,
                    List.of(Updating.hold(
                            vpa,
                            now,
                            CommonReason.WAITING,
                            "The owners of " + vpa.target() + " have not been read yet")),
                    false);
        }
        Selector selector = target instanceof Resolution.Found found ? found.selector() : null;
        Predicate<Pod> own = selector == null ? null : targets.ownedBy(vpa.target(), selector);
        List<Pod> pods = selector == null
                ? List.of()
                : view.podsMatching(vpa.key().namespace(), selector).stream()
                        .filter(own)
                        .toList();
        Set<String> shrinkable = vpa.shrinkable();
        List<Decision> decisions = new ArrayList<>();
        VpaStatus status = vpa.status();
        boolean killed = false;
        if (recommendsFor(vpa)) {
            Advisor advisor = startAdvisor(vpa);
            Advisor.Advice advice = advisor.advise(vpa, own, pods, now);
            shrinkable = shrinkable(vpa, advisor, advice, decisions, now);
            status = Recommending.status(vpa, target, !pods.isEmpty(), advice.recommendation(), now);
            killed = !advice.kills().isEmpty();
            decisions.add(Recommending.explain(vpa, target, !pods.isEmpty(), advice, view.usage(), now));
            advice.kills()
                    .forEach(kill -> decisions.add(Recommending.explain(vpa, kill, advice.recommendation(), now)));
            if (observing) {
                Recommending.disagreement(vpa, vpa.status().recommendation(), advice, now)
                        .ifPresent(decisions::add);
            }
        } else {
            advisors.remove(vpa.key());
            decisions.add(vpa.decision(
                    now,
                    Findings.RECOMMENDATION,
                    Action.HOLD,
                    VerticalReason.OTHER_RECOMMENDER,
                    "Recommender " + vpa.recommender() + " makes the recommendations"));
        }
        // The webhook goes by what is stored, so a pod evicted for a new target would come back with the old one.
        if (!observing && !status.recommendation().hasTargetsOf(vpa.status().recommendation())) {
            return new Findings(status, shrinkable, UpdatePlan.NOTHING, decisions, killed);
        }
        Set<String> agreed = observing ? shrinkable : Sets.intersection(shrinkable, vpa.shrinkable());
        UpdatePlan plan = update(vpa.withStatus(status).withShrinkable(agreed), pods, decisions, now);
        return new Findings(Updating.status(status, plan, now), shrinkable, plan, decisions, killed);
    }

    /** A VPA that only recommends lowers nothing, and so is not annotated. */
    private Set<String> shrinkable(
            Vpa vpa, Advisor advisor, Advisor.Advice advice, List<Decision> decisions, Instant now) {
        Duration needed = config.sizes().historyToShrink();
        if (needed.isZero() || vpa.update().mode() == UpdateMode.OFF) {
            return vpa.shrinkable();
        }
        Map<String, Duration> covered =
                Maps.toMap(advice.recommendation().containers().keySet(), advisor.history()::covered);
        Recommending.shrinking(vpa, covered, needed, now).ifPresent(decisions::add);
        return Set.copyOf(Maps.filterValues(covered, history -> history.compareTo(needed) >= 0)
                .keySet());
    }

    /** Tells what became of a command, with the time of its pass, and returns the decisions that announce it. */
    public List<Decision> report(Vpa vpa, Command command, Command.Result result, Instant planned) {
        return updaterOf(vpa).report(vpa, command, result, planned);
    }

    /** Drops all that is known of a VPA. */
    public void forget(Ref vpa) {
        advisors.remove(vpa.key());
        Optional.ofNullable(updaters.remove(vpa.key())).ifPresent(updater -> updater.close(vpa));
    }

    private UpdatePlan update(Vpa vpa, List<Pod> matching, List<Decision> decisions, Instant now) {
        Optional<Vpa> rival = targets.winner(vpa.target().id())
                .filter(winner -> vpa.touchesPods() && !winner.key().equals(vpa.key()));
        // A boost outlives the rule that gave it. Its pod's siblings are passed too, since the tolerance counts them.
        boolean concerned = vpa.touchesPods() || matching.stream().anyMatch(StartupBoost::isOn);
        List<Pod> own = rival.isPresent() || !concerned ? List.of() : targets.updatedBy(vpa, matching);
        UpdatePlan plan = updaterOf(vpa).plan(vpa, own, now);
        rival.ifPresentOrElse(
                winner -> decisions.add(Updating.hold(
                                vpa,
                                now,
                                VerticalReason.SUPERSEDED,
                                winner.ref() + " has the same target and came first, so it alone changes pods")
                        .asWarning()),
                () -> decisions.addAll(Updating.explain(vpa, plan, now)));
        return plan;
    }

    private Updater updaterOf(Vpa vpa) {
        return updaters.computeIfAbsent(vpa.key(), _ -> new Updater(surroundings));
    }

    private PodSpec replacementSize(Pod pod) {
        return targets.vpaOf(pod)
                .map(vpa ->
                        sizer.instead(vpa, sizer.replacementOf(pod), pod, true).spec())
                .filter(spec -> !spec.equals(pod.spec()))
                .orElse(pod.spec());
    }
}
