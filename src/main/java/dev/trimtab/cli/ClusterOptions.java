package dev.trimtab.cli;

import dev.trimtab.cli.flags.KubeconfigFlags;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.runtime.Standalone;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.Vertx;
import picocli.CommandLine.Mixin;

/** The options of the commands that talk to a cluster once. */
@RegisterForReflection
final class ClusterOptions {
    @Mixin
    CommonOptions common = new CommonOptions();

    @Mixin
    KubeconfigFlags kubeconfig = new KubeconfigFlags();

    /** A cluster that has answered. */
    record Session(ApiServer api, Connection connection, Vertx vertx) {}

    Session open() {
        Vertx vertx = Standalone.start(common.verbose);
        Connection connection = kubeconfig.connect();
        return new Session(connection.api(vertx).reached(), connection, vertx);
    }

    /** The door for a command's own writes, which are the user's and need no Lease. */
    static Writes writes(ApiServer api) {
        return new Writes(api, Authority.ALWAYS, new RateLimit(50, 100));
    }
}
