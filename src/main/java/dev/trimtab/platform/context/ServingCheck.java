package dev.trimtab.platform.context;

import dev.trimtab.platform.cluster.Source;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Ready means able to serve, which a standby is too. The reply says what is missing. */
@Singleton
@Readiness
public final class ServingCheck implements HealthCheck {
    private volatile Source source = () -> Optional.of("the process is starting");

    public void follow(Source newSource) {
        source = newSource;
    }

    @Override
    public HealthCheckResponse call() {
        Optional<String> missing = source.waitingFor();
        var response = HealthCheckResponse.named("serving").status(missing.isEmpty());
        missing.ifPresent(what -> response.withData("waitingFor", what));
        return response.build();
    }
}
