package dev.trimtab.runtime;

import dev.trimtab.decision.Scaler;
import dev.trimtab.resizer.OwnDeployment;
import dev.trimtab.resizer.live.PolicyPipeline;

/** The resizer, driven by ResizePolicies. */
public final class ResizerWiring implements Wiring {
    private final Services services;
    private final PolicyPipeline pipeline;

    public ResizerWiring(Services services) {
        this.services = services;
        this.pipeline = new PolicyPipeline(services.cluster());
    }

    @Override
    public void lead() {

        services.warnOfUnreadable(Scaler.RESIZER, pipeline.policies());
        pipeline.start(
                services.pipelines(),
                new OwnDeployment(services.config().namespace(), services.podName()),
                services.coordination(),
                services.writes(),
                services.journal(),
                services.metrics());
    }
}
