package dev.trimtab.runtime;

import dev.trimtab.cluster.Cluster;
import dev.trimtab.coordination.Placements;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Volume;
import dev.trimtab.nodes.fit.SchedulerPlacements;
import dev.trimtab.nodes.fit.storage.Storage;
import dev.trimtab.nodes.live.StorageWatch;
import dev.trimtab.vertical.VerticalConfig;
import dev.trimtab.vertical.live.Leading;
import dev.trimtab.vertical.live.LiveConfig;
import dev.trimtab.vertical.live.Serving;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The vertical scaler's part in the process. */
public final class VerticalWiring implements Wiring {
    private final Services services;
    private final Serving serving;
    private volatile @Nullable Leading leading;

    public VerticalWiring(Services services, VerticalConfig config, LiveConfig live) {
        this.services = services;
        this.serving = new Serving(
                config,
                live,
                new Serving.Parts(
                        services.cluster(),
                        services.writes(),
                        services.journal(),
                        services.pipelines(),
                        services.timers(),
                        services.coordination(),
                        services.metrics(),
                        services.incumbents().get(),
                        services.owner(),
                        services.config().acts(Scaler.VERTICAL)
                                ? services.https().get()
                                : null,
                        services.clock()),
                placements(services.cluster()));
        serving.start();
    }

    @Override
    public void lead() {
        // Affinity terms select namespaces by their labels.
        services.cluster().namespaces();
        Leading started = new Leading(serving, services.usage());
        started.informers().forEach(informer -> services.warnOfUnreadable(Scaler.VERTICAL, informer));
        started.start();
        services.reportStandingDown(Scaler.VERTICAL, serving::standingDown);
        leading = started;
    }

    @Override
    public Optional<String> notServing() {
        return serving.notServing();
    }

    @Override
    public void stop() {
        Optional.ofNullable(leading).ifPresent(Leading::stop);
    }

    /** Storage is watched only once a pod with claims has outgrown its node. */
    private static Placements placements(Cluster cluster) {
        Storage none = new Storage();
        return new SchedulerPlacements(cluster.view(), pod -> {
            if (pod.spec().volumes().stream().allMatch(Volume.Local.class::isInstance)) {
                return Optional.of(none);
            }
            StorageWatch watch = cluster.shared(StorageWatch.class, StorageWatch::new);
            return watch.waitingFor().isEmpty() ? Optional.of(watch.storage()) : Optional.empty();
        });
    }
}
