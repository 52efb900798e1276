package dev.trimtab.cli.flags;

import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.platform.cluster.connection.Kubeconfig;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a cluster, with kubectl's defaults. */
@RegisterForReflection
public final class KubeconfigFlags {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The cluster. Otherwise KUBECONFIG, then ~/.kube/config, then the pod's own account.")
    @Nullable
    Path file;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Otherwise its current one.")
    @Nullable
    String context;

    public boolean given() {
        return file != null || context != null;
    }

    public Connection connect() {
        return new Kubeconfig("--kubeconfig", file, context, System.getenv()).connect();
    }
}
