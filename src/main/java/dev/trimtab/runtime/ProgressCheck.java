package dev.trimtab.runtime;

import dev.trimtab.platform.threads.Pulse;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.jboss.logging.Logger;

/** Alive means that no watch, election, pipeline or timer is stuck. The reply names one that is. */
@Singleton
@Liveness
final class ProgressCheck implements HealthCheck {
    private static final Logger LOG = Logger.getLogger(ProgressCheck.class);

    @Override
    public HealthCheckResponse call() {
        Optional<String> stuck = Pulse.stuck();
        var response = HealthCheckResponse.named("progress").status(stuck.isEmpty());
        stuck.ifPresent(what -> {
            LOG.errorf("Not alive: %s", what);
            response.withData("stuck", what);
        });
        return response.build();
    }
}
