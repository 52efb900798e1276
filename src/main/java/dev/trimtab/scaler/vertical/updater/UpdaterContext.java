package dev.trimtab.scaler.vertical.updater;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.scaler.vertical.admission.NodeSizes;
import dev.trimtab.scaler.vertical.admission.Sizer;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.target.Targets;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** What the updaters of all VPAs share. */
public final class UpdaterContext {
    /** Reads the annotation in which the webhook kept a boosted container's resources. */
    @FunctionalInterface
    public interface BoostOriginals {
        /** The container as it was before its boost; as it is, if the text cannot be read. */
        Container restore(Container boosted, String annotation);
    }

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

    Optional<PodStep.Wait> charge(Disruption disruption, Instant now) {
        Disruptions disruptions = coordination.disruptions();
        return (observing ? disruptions.gate(now).objection(disruption) : disruptions.tryCharge(disruption, now))
                .map(PodStep.Wait::of);
    }

    /** {@code --eviction-rate-limit}, for all VPAs together: a token bucket on the caller's clock. */
    static final class EvictionRate {
        private final Duration spacing;
        private final Duration burst;
        /** When the bucket will be full again. */
        private Instant full = Instant.EPOCH;

        EvictionRate(double perSecond, int burst) {
            this.spacing = perSecond > 0 ? Duration.ofNanos((long) (1e9 / perSecond)) : Duration.ZERO;
            this.burst = spacing.multipliedBy(burst - 1L);
        }

        synchronized Optional<PodStep.Wait> tryTake(Instant now) {
            Instant next = full.minus(burst);
            if (spacing.isPositive() && next.isAfter(now)) {
                return PodStep.Wait.until(
                        next, VerticalReason.RATE_LIMITED, "--eviction-rate-limit allows no more for now");
            }
            full = (full.isAfter(now) ? full : now).plus(spacing);
            return Optional.empty();
        }

        synchronized void giveBack() {
            full = full.minus(spacing);
        }
    }
}
