package dev.trimtab.runtime;

import dev.trimtab.nodes.live.LiveConfig;
import dev.trimtab.nodes.live.NodeController;
import dev.trimtab.nodes.live.NodeWatches;
import dev.trimtab.nodes.provider.CloudProvider;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The node scaler. Every replica watches the cluster; only the leader talks to the provider. */
public final class NodesWiring implements Wiring {
    private final Services services;
    private final LiveConfig config;
    private final Function<Services, CloudProvider> provider;
    private final NodeWatches watches;

    private volatile @Nullable NodeController controller;

    public NodesWiring(Services services, LiveConfig config, Function<Services, CloudProvider> provider) {
        this.services = services;
        this.config = config;
        this.provider = provider;
        this.watches = new NodeWatches(
                services.cluster(),
                config,
                services.config().namespace(),
                services.incumbents().get());
    }

    @Override
    public void lead() {
        controller = new NodeController(
                config,
                watches,
                provider.apply(services),
                new NodeController.Parts(
                        services.config().namespace(),
                        services.writes(),
                        services.journal(),
                        services.pipelines(),
                        services.coordination(),
                        services.metrics(),
                        services.clock()));
    }

    @Override
    public void stop() {
        Optional.ofNullable(controller).ifPresent(NodeController::stop);
    }
}
