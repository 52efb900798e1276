package dev.trimtab.runtime;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Clients;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Failure;
import dev.trimtab.nodes.provider.CloudProvider;
import dev.trimtab.nodes.provider.clusterapi.ClusterApiConfig;
import dev.trimtab.nodes.provider.clusterapi.ClusterApiProvider;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the cluster that holds Cluster API's objects, which need not be the one that is scaled. */
public final class ManagementCluster {
    private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    /** Null where it is the cluster that is scaled. */
    private final @Nullable Config separate;

    private ManagementCluster(@Nullable Config separate) {
        this.separate = separate;
    }

    /** Throws {@link BadInput}, which never quotes the kubeconfig. */
    public static ManagementCluster find(
            @Nullable Path kubeconfig, boolean authoritative, Map<String, String> environment) {
        if (kubeconfig != null) {
            return new ManagementCluster(read(kubeconfig));
        }
        return new ManagementCluster(authoritative ? inCluster(environment) : null);
    }

    public CloudProvider start(ClusterApiConfig config, Services services) {
        if (separate == null) {
            return ClusterApiProvider.start(
                    config, services.cluster().api(), services.writes(), services.clock(), () -> {});
        }
        KubernetesClient client = Clients.of(separate, services.platform().vertx());
        return ClusterApiProvider.start(
                config, new ApiServer(client), services.writes(), services.clock(), client::close);
    }

    private static Config read(Path kubeconfig) {
        if (!Files.isRegularFile(kubeconfig) || !Files.isReadable(kubeconfig)) {
            throw new BadInput("--cloud-config: cannot read " + kubeconfig);
        }
        Config config;
        try {
            config = Config.fromKubeconfig(kubeconfig.toFile());
        } catch (RuntimeException e) {
            throw new BadInput("--cloud-config: " + kubeconfig + " is not a valid kubeconfig ("
                    + Throwables.getRootCause(e).getClass().getSimpleName() + ")");
        }
        // Without a context, or with one that names no known cluster, the client would guess an address.
        if (config.getCurrentContext() == null
                || config.getMasterUrl().equals(Config.empty().getMasterUrl())) {
            throw new BadInput("--cloud-config: " + kubeconfig + " names no current context with a server");
        }
        return config;
    }

    private static Config inCluster(Map<String, String> environment) {
        String host = environment.get("KUBERNETES_SERVICE_HOST");
        if (host == null || !Files.isReadable(ACCOUNT.resolve("token"))) {
            throw new BadInput(
                    "--clusterapi-cloud-config-authoritative needs --cloud-config, or a pod's service account");
        }
        int port = Integer.parseInt(environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
        return new ConfigBuilder(Config.empty())
                .withMasterUrl("https://" + HostAndPort.fromParts(host, port))
                .withCaCertFile(ACCOUNT.resolve("ca.crt").toString())
                .withOauthTokenProvider(ManagementCluster::token)
                .build();
    }

    /** The kubelet replaces the token before it ends. */
    private static String token() {
        try {
            return Files.readString(ACCOUNT.resolve("token")).strip();
        } catch (IOException e) {
            throw new Failure("cannot read the service account's token: " + e.getMessage(), e);
        }
    }
}
