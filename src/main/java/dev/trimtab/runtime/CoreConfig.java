package dev.trimtab.runtime;

import com.google.common.net.HostAndPort;
import dev.trimtab.actuation.Election;
import dev.trimtab.serving.HttpsServer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What concerns the process as a whole.
 *
 * @param namespace where our own Lease, Secret and ConfigMaps live
 * @param election null without leader election
 */
public record CoreConfig(
        String namespace,
        boolean observe,
        Election.@Nullable Timing election,
        HostAndPort http,
        HttpsServer.Config https,
        Duration metricsInterval,
        double apiRate,
        int apiBurst,
        int maxDisruptions) {}
