package dev.trimtab.cli;

import dev.trimtab.actuation.Authority;
import dev.trimtab.actuation.RateLimit;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.runtime.Host;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that talk to a cluster once. */
@RegisterForReflection
final class ClusterOptions {
    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The cluster. Otherwise KUBECONFIG, then ~/.kube/config.")
    @Nullable
    Path kubeconfig;

    void run(Host.Program program) {
        Host.run(new Host.Settings(kubeconfig, null, common.verbose), program);
    }

    /** The door for a command's own writes, which are the user's and need no Lease. */
    static Writes writes(ApiServer api) {
        return new Writes(api, Authority.ALWAYS, new RateLimit(50, 100));
    }
}
