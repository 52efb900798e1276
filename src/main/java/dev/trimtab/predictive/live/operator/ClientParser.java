package dev.trimtab.predictive.live.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.predictive.live.objects.Kinds;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;

/** The Kubernetes client's own parser, which only the operator SDK uses. */
public final class ClientParser {
    private ClientParser() {}

    /**
     * The SDK's informers parse on an event loop, and the first object makes the client load its whole model. That takes
     * long enough to cost the Lease, so it is done here first.
     */
    public static void prepare(KubernetesClient client) {
        KubernetesSerialization parser = client.getKubernetesSerialization();
        for (Kind kind : List.of(Kinds.IHPA, Kinds.FITTING_JOB, Kinds.ESTIMATOR)) {
            JsonNode object = kind.blank(new Key("any", "any"));
            parser.unmarshal(
                    Json.object().put("type", "ADDED").set("object", object).toString(), WatchEvent.class);
            parser.unmarshal(
                    Json.object().set("items", Json.array().add(object)).toString(),
                    DefaultKubernetesResourceList.class);
        }
    }
}
