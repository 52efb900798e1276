package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** What a provider is given of the process that it runs in. The API server is that of the cluster which is scaled.
 *
 * @param background for slow reads that no refresh needs to wait for. The provider may shut it down
 */
public record ProviderContext(
        ApiServer api, Supplier<Vertx> vertx, Writes writes, ExecutorService background, InstantSource clock) {}
