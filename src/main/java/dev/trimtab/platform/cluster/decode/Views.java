package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.WorkloadKind;
import java.util.Optional;
import java.util.Set;

/** Fills a view from objects that did not come through an informer: a scenario's, a file's or a test's. */
public final class Views {
    /** The bulk of built-in objects that no decoder of the view reads. One that starts to must take it off this list. */
    public static final Set<String> UNREAD = Set.of(
            "addresses",
            "configMap",
            "downwardAPI",
            "env",
            "envFrom",
            "hostIPs",
            "images",
            "lifecycle",
            "livenessProbe",
            "managedFields",
            "nodeInfo",
            "podIPs",
            "preferredDuringSchedulingIgnoredDuringExecution",
            "projected",
            "readinessProbe",
            "running",
            "secret",
            "securityContext",
            "startupProbe",
            "user",
            "volumeMounts");

    private Views() {}

    public static ClusterView of(String yaml) {
        ClusterView view = new ClusterView();
        Json.documents(yaml).forEach(object -> put(view, object));
        return view;
    }

    /** Returns false for a kind that the view does not hold. */
    public static boolean put(ClusterView view, JsonNode object) {
        Key key = Fields.key(object);
        String kind = object.path("kind").asText();
        switch (kind) {
            case "Pod" -> view.pods().put(key, Pods.read(object));
            case "Node" -> view.nodes().put(key, Nodes.read(object));
            case "Namespace" -> view.namespaces().put(key, NamespaceRules.namespace(object));
            case "PodDisruptionBudget" -> view.budgets().put(key, NamespaceRules.budget(object));
            case "LimitRange" -> view.limitRanges().put(key, NamespaceRules.limitRange(object));
            case "ResourceQuota" -> view.quotas().put(key, NamespaceRules.quota(object));
            default -> {
                Optional<WorkloadKind> workload = WorkloadKind.named(kind);
                workload.ifPresent(known -> view.workloads(known).put(key, Workloads.read(known, object)));
                return workload.isPresent() || DeviceObjects.put(view.devices(), object);
            }
        }
        return true;
    }
}
