package dev.trimtab.runtime;

import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.connection.Connection;
import dev.trimtab.cluster.connection.Kubeconfig;
import dev.trimtab.model.BadInput;
import dev.trimtab.nodes.provider.CloudProvider;
import dev.trimtab.nodes.provider.clusterapi.ClusterApiConfig;
import dev.trimtab.nodes.provider.clusterapi.ClusterApiProvider;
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

    public CloudProvider start(ClusterApiConfig config, Services services) {
        if (separate == null) {
            return ClusterApiProvider.start(
                    config, services.cluster().api(), services.writes(), services.clock(), () -> {});
        }
        KubernetesClient client = separate.client(services.platform().vertx()).build();
        return ClusterApiProvider.start(
                config, new ApiServer(client), services.writes(), services.clock(), client::close);
    }
}
