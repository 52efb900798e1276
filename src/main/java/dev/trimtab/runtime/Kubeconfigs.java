package dev.trimtab.runtime;

import com.google.common.base.Throwables;
import dev.trimtab.model.BadInput;
import io.fabric8.kubernetes.client.Config;
import java.util.List;

/** Checks that there is a cluster to talk to, so that the client never falls back to a guessed address. */
final class Kubeconfigs {
    private Kubeconfigs() {}

    static void check() {
        List<String> files = List.copyOf(Config.getKubeconfigFilenames());
        Config config;
        try {
            config = Config.autoConfigure(null);
        } catch (RuntimeException e) {
            // The parser's message would quote the file, which holds credentials.
            throw new BadInput("--kubeconfig: " + String.join(", ", files) + " is not a valid kubeconfig ("
                    + Throwables.getRootCause(e).getClass().getSimpleName() + ")");
        }
        if (config.getCurrentContext() == null && System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY) == null) {
            throw new BadInput("no cluster to talk to: " + String.join(", ", files)
                    + " names no current context; give --kubeconfig, or set KUBECONFIG");
        }
    }
}
