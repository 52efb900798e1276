package dev.trimtab.runtime;

import dev.trimtab.cluster.Source;
import dev.trimtab.decision.Scaler;
import dev.trimtab.horizontal.live.Autoscalers;
import dev.trimtab.horizontal.live.HorizontalPipelines;
import dev.trimtab.incumbent.HpaController;
import dev.trimtab.incumbent.HpaStatusWriters;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The horizontal scaler. With no config it only tells the vertical scaler how replicas are scaled. */
public final class HorizontalWiring implements Wiring {
    private final Services services;
    private final Autoscalers autoscalers;
    private final @Nullable HorizontalPipelines pipelines;

    public HorizontalWiring(Services services, HorizontalPipelines.@Nullable Config config) {
        this.services = services;
        this.autoscalers = new Autoscalers(services.cluster());
        this.pipelines = config == null
                ? null
                : new HorizontalPipelines(config, autoscalers, services.cluster(), services.usage());
        services.coordination().provideReplicaTargets(autoscalers);
    }

    @Override
    public void lead() {
        if (pipelines != null) {
            services.warnOfUnreadable(Scaler.HORIZONTAL, autoscalers.scalers());
            services.warnOfUnreadable(Scaler.HORIZONTAL, autoscalers.hpas());
            pipelines.start(
                    otherController(pipelines.config()),
                    services.pipelines(),
                    services.writes(),
                    services.journal(),
                    services.coordination(),
                    services.metrics(),
                    services.config().metricsInterval(),
                    services.clock());
        }
    }

    /** What HPAs wait for. An observer runs beside that controller on purpose. */
    private Source otherController(HorizontalPipelines.Config config) {
        if (!config.ownHpas() || !services.config().acts(Scaler.HORIZONTAL)) {
            return Optional::empty;
        }
        HpaController other = new HpaController(
                services.cluster().watch(HpaStatusWriters.QUERY, HpaStatusWriters::read),
                services.writes(),
                config.policy().syncPeriod());
        services.reportStandingDown(
                Scaler.HORIZONTAL, () -> other.check(services.clock().instant()));
        return other;
    }
}
