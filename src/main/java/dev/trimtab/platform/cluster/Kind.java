package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.UrlEscapers;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A kind of object and where the API server keeps it. */
public record Kind(String apiVersion, String kind, String plural) {
    public static final Kind POD = new Kind("v1", "Pod", "pods");
    public static final Kind NODE = new Kind("v1", "Node", "nodes");
    public static final Kind NAMESPACE = new Kind("v1", "Namespace", "namespaces");
    public static final Kind EVENT = new Kind("v1", "Event", "events");
    public static final Kind CONFIG_MAP = new Kind("v1", "ConfigMap", "configmaps");
    public static final Kind SECRET = new Kind("v1", "Secret", "secrets");
    public static final Kind SERVICE = new Kind("v1", "Service", "services");
    public static final Kind LIMIT_RANGE = new Kind("v1", "LimitRange", "limitranges");
    public static final Kind QUOTA = new Kind("v1", "ResourceQuota", "resourcequotas");
    public static final Kind BUDGET = new Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");
    public static final Kind LEASE = new Kind("coordination.k8s.io/v1", "Lease", "leases");
    public static final Kind HPA = new Kind("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers");
    public static final Kind VPA = new Kind("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "verticalpodautoscalers");
    public static final Kind VPA_CHECKPOINT =
            new Kind("autoscaling.k8s.io/v1", "VerticalPodAutoscalerCheckpoint", "verticalpodautoscalercheckpoints");
    public static final Kind HORIZONTAL_SCALER =
            new Kind("trimtab.dev/v1alpha1", "HorizontalScaler", "horizontalscalers");
    public static final Kind RESIZE_POLICY = new Kind("trimtab.dev/v1alpha1", "ResizePolicy", "resizepolicies");
    public static final Kind CAPACITY_BUFFER =
            new Kind("autoscaling.x-k8s.io/v1beta1", "CapacityBuffer", "capacitybuffers");
    public static final Kind MUTATING_WEBHOOKS = new Kind(
            "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
    public static final Kind ACCESS_REVIEW =
            new Kind("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews");
    public static final Kind CLUSTER_ROLE = new Kind("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles");
    public static final Kind CRD =
            new Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");
    public static final Kind POD_METRICS = new Kind("metrics.k8s.io/v1beta1", "PodMetrics", "pods");

    public static Kind of(WorkloadKind workload) {
        return new Kind(workload.apiVersion(), workload.kind(), workload.kind().toLowerCase(Locale.ROOT) + "s");
    }

    /** The path of a group version, such as {@code /apis/apps/v1}. */
    public static String root(String apiVersion) {
        return (apiVersion.contains("/") ? "/apis/" : "/api/")
                + Arrays.stream(apiVersion.split("/", 2)).map(Kind::segment).collect(Collectors.joining("/"));
    }

    /** Escapes a name that a user gave, so that it stays one segment of a path. */
    public static String segment(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
            throw new BadInput("'" + name + "' is not a valid name");
        }
        return UrlEscapers.urlPathSegmentEscaper().escape(name);
    }

    /** The collection in one namespace, or in all for an empty one. */
    public String path(String namespace) {
        return root(apiVersion) + (namespace.isEmpty() ? "" : "/namespaces/" + segment(namespace)) + "/" + plural;
    }

    public String path(Key key) {
        return path(key.namespace()) + "/" + segment(key.name());
    }

    public Ref ref(Key key, String uid) {
        return new Ref(apiVersion, kind, key, uid);
    }

    /** An object of this kind with nothing but its name. */
    public ObjectNode blank(Key key) {
        ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (!key.namespace().isEmpty()) {
            metadata.put("namespace", key.namespace());
        }
        return object;
    }

    /** As kubectl and RBAC name it: {@code deployments.apps}. */
    @Override
    public String toString() {
        return apiVersion.contains("/") ? plural + "." + apiVersion.substring(0, apiVersion.indexOf('/')) : plural;
    }
}
