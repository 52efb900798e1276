package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.vertical.admission.NodeSizes;
import dev.trimtab.scaler.vertical.admission.Sizer;
import dev.trimtab.scaler.vertical.target.Targets;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** What the updaters of all VPAs share. */
public final class UpdaterContext {
    final UpdaterConfig config;
    final ClusterView view;
    final Targets targets;
    final Sizer sizer;
    final NodeSizes nodes;
    final Coordination coordination;
    final BoostOriginals originals;
    /** Why the webhook would not size a new pod, if it would not. */
    final Supplier<Optional<String>> webhookProblem;

    /** Whether no command is ever carried out, so that none has to wait for another. */
    final boolean observing;

    final EvictionRate rate;
    final NodeReservations rooms;

    /** What the updater needs from outside its scaler. */
    public record Ports(Placements placements, BoostOriginals originals, Supplier<Optional<String>> webhookProblem) {}

    public UpdaterContext(
            UpdaterConfig config,
            ClusterView view,
            Targets targets,
            Sizer sizer,
            Coordination coordination,
            Ports ports,
            boolean observing) {
        this.observing = observing;
        this.config = config;
        this.view = view;
        this.targets = targets;
        this.sizer = sizer;
        this.nodes = sizer.nodes();
        this.coordination = coordination;
        this.originals = ports.originals();
        this.webhookProblem = ports.webhookProblem();
        this.rate = new EvictionRate(config.evictionRate(), config.evictionBurst());
        this.rooms = new NodeReservations(view, ports.placements());
    }

    Optional<PodStep.Wait> brakes(Pod pod, Instant now) {
        return coordination
                .brakes()
                .engagedFor(WorkloadPause.of(view, pod, now))
                .map(brake -> new PodStep.Wait(brake.reason(), brake.message(), null));
    }

    Disruption disruption(Pod pod, Disruption.Kind kind) {
        return new Disruption(pod, kind, config.evictionTolerance());
    }

    Optional<PodStep.Wait> charge(Pod pod, Disruption.Kind kind, Instant now) {
        Disruptions disruptions = coordination.disruptions();
        return (observing
                        ? disruptions.gate(now).objection(disruption(pod, kind))
                        : disruptions.tryCharge(disruption(pod, kind), now))
                .map(PodStep.Wait::of);
    }
}
