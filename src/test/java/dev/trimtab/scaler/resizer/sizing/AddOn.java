package dev.trimtab.scaler.resizer.sizing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Workloads;
import dev.trimtab.scaler.resizer.ResizerScaler;

/** A Deployment with one container, {@code main}, that a {@link ResizerScaler} sizes as the API server would store it. */
public final class AddOn {
    private AddOn() {}

    public static Workload deployment(String container, JsonNode resources) {
        JsonNode object = Json.documents(
                        "{metadata: {namespace: default, name: addon}, spec: {template: {spec: {containers: [{name: %s, resources: %s}]}}}}"
                                .formatted(container, resources))
                .getFirst();
        return Workloads.read(WorkloadKind.DEPLOYMENT, object);
    }

    static Workload deployment(Size size) {
        ObjectNode resources = Json.object();
        Size stored = size.stored();
        stored.requests()
                .amounts()
                .forEach((name, amount) -> resources.withObject("/requests").put(name, amount.toString()));
        stored.limits()
                .amounts()
                .forEach((name, amount) -> resources.withObject("/limits").put(name, amount.toString()));
        return deployment("main", resources);
    }

    /** As in {@code cpu: 80m, memory: 140Mi}. */
    public static Resources amounts(String list) {
        return Fields.resources(Json.documents("{" + list + "}").getFirst());
    }

    static Size size(String list) {
        return new Size(amounts(list), amounts(list));
    }
}
