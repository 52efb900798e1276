package dev.trimtab.platform.context;

import com.google.common.net.HostAndPort;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.actuation.Election;
import dev.trimtab.platform.serving.HttpsServer;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What concerns the process as a whole.
 *
 * @param namespace where our own Lease, Secret and ConfigMaps live
 * @param observe whether the whole process writes nothing
 * @param observed the scalers that only decide and explain
 * @param election null without leader election
 */
public record CoreConfig(
        String namespace,
        Set<Scaler> scalers,
        boolean observe,
        Set<Scaler> observed,
        Election.@Nullable Timing election,
        HostAndPort http,
        HttpsServer.Config https,
        Duration metricsInterval,
        double apiRate,
        int apiBurst,
        int maxDisruptions,
        boolean surge,
        boolean logsJson) {
    public boolean acts(Scaler scaler) {
        return scalers.contains(scaler) && !observed.contains(scaler);
    }
}
