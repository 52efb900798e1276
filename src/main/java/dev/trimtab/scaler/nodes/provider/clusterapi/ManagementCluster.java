package dev.trimtab.scaler.nodes.provider.clusterapi;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.platform.cluster.connection.Kubeconfig;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ProviderContext;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cluster that holds Cluster API's objects, which need not be the one that is scaled.
 *
 * @param separate null where it is the cluster that is scaled
 */
public record ManagementCluster(@Nullable Connection separate) {
    /** Throws {@link BadInput}, which never quotes the kubeconfig. */
    public static ManagementCluster find(
            @Nullable Path kubeconfig, boolean authoritative, Map<String, String> environment) {
        if (kubeconfig != null) {
            return new ManagementCluster(new Kubeconfig("--cloud-config", kubeconfig, null, environment).connect());
        }
        try {
            return new ManagementCluster(authoritative ? Kubeconfig.ofThisPod(environment) : null);
        } catch (BadInput e) {
            throw new BadInput(
                    "--clusterapi-cloud-config-authoritative needs --cloud-config, or a pod's service account", e);
        }
    }

    public CloudProvider start(ClusterApiConfig config, ProviderContext context) {
        if (separate == null) {
            return ClusterApiProvider.start(config, context.api(), context.writes(), context.clock(), () -> {});
        }
        KubernetesClient client = separate.client(context.vertx().get()).build();
        return ClusterApiProvider.start(
                config, new ApiServer(client), context.writes(), context.clock(), client::close);
    }
}
