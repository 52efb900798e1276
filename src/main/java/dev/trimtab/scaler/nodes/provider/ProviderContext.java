package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.platform.cluster.ApiServer;
import java.time.InstantSource;
import io.vertx.core.Vertx;
import dev.trimtab.platform.actuation.Writes;

/** What a provider is given of the process that it runs in. The API server is that of the cluster which is scaled. */
public record ProviderContext(ApiServer api, Vertx vertx, Writes writes, InstantSource clock) {}
