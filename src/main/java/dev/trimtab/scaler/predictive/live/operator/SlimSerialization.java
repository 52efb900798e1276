package dev.trimtab.scaler.predictive.live.operator;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trimtab.api.predictive.Estimator;
import dev.trimtab.api.predictive.FittingJob;
import dev.trimtab.api.predictive.IntelligentHorizontalPodAutoscaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.SlimTree;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The Kubernetes client's parser, which only the operator SDK uses. The SDK's informers keep what they are given, and stop
 * for good at the first object that they cannot bind. So they are given each object's identity alone, and specs are
 * decoded elsewhere, each apart from all others.
 */
public final class SlimSerialization extends KubernetesSerialization {
    private static final Set<String> UNREAD =
            Set.of("spec", "status", "managedFields", "annotations", "labels", "ownerReferences", "finalizers");

    public SlimSerialization(ObjectMapper mapper) {
        super(mapper, false);
        Stream.of(IntelligentHorizontalPodAutoscaler.class, FittingJob.class, Estimator.class, Status.class)
                .forEach(this::registerKubernetesResource);
    }

    /** The informers parse on an event loop, where loading the classes for a first object could cost the Lease. */
    public static void warmUp(KubernetesClient client) {
        KubernetesSerialization parser = client.getKubernetesSerialization();
        for (Kind kind : List.of(PredictiveKinds.IHPA, PredictiveKinds.FITTING_JOB, PredictiveKinds.ESTIMATOR)) {
            JsonNode object = kind.blank(new Key("any", "any"));
            parser.unmarshal(
                    Json.object().put("type", "ADDED").set("object", object).toString(), WatchEvent.class);
            parser.unmarshal(
                    Json.object().set("items", Json.array().add(object)).toString(),
                    DefaultKubernetesResourceList.class);
        }
    }

    /** Every other way to parse ends here. */
    @Override
    public <T> T unmarshal(InputStream text, TypeReference<T> type) {
        try {
            return super.unmarshal(
                    new ByteArrayInputStream(
                            Json.MAPPER.writeValueAsBytes(SlimTree.parse(PredictiveKinds.IHPA, text, UNREAD))),
                    type);
        } catch (IOException e) {
            throw KubernetesClientException.launderThrowable(e);
        }
    }
}
